from predcheck.dashboard import results_page
from predcheck.sections.declaration import COMPARE

results_page.show(COMPARE)
