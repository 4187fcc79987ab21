from predcheck.dashboard import results_page
from predcheck.sections.contents import COMPARE

results_page.show(COMPARE)
