from predcheck.dashboard import learn

learn.show()
