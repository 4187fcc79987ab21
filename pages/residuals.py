from predcheck.dashboard import results_page
from predcheck.sections.contents import RESIDUALS

results_page.show(RESIDUALS)
