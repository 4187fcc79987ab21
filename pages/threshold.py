from predcheck.dashboard import results_page
from predcheck.sections.contents import THRESHOLD

results_page.show(THRESHOLD)
