from predcheck.dashboard import results_page
from predcheck.sections.contents import SELECTION

results_page.show(SELECTION)
