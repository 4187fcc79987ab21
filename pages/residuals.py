from predcheck.dashboard import results_page
from predcheck.sections.declaration import RESIDUALS

results_page.show(RESIDUALS)
