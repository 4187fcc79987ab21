from predcheck.dashboard import results_page
from predcheck.sections.contents import SUMMARY

results_page.show(SUMMARY)
