from predcheck.dashboard import results_page
from predcheck.sections.contents import CALIBRATION

results_page.show(CALIBRATION)
