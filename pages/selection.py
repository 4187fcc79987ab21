from predcheck.dashboard import results_page
from predcheck.sections.declaration import SELECTION

results_page.show(SELECTION)
