from predcheck.dashboard import results_page
from predcheck.sections.declaration import SUMMARY

results_page.show(SUMMARY)
