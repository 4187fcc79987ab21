from predcheck.dashboard import results_page
from predcheck.sections.declaration import THRESHOLD

results_page.show(THRESHOLD)
