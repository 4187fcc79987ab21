from predcheck.dashboard import results_page
from predcheck.sections.declaration import CALIBRATION

results_page.show(CALIBRATION)
