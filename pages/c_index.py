from predcheck.dashboard import results_page
from predcheck.sections.declaration import C_INDEX

results_page.show(C_INDEX)
