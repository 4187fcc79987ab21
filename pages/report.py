from predcheck.dashboard import report_page

report_page.show()
