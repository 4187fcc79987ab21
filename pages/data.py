from predcheck.dashboard import data_page

data_page.show()
