"""Running a library's own tests inside an environment: standard library and pytest only.

A *session* is an ordinary script of the supervisor's. It copies the tests, puts the side's library
among them, and runs pytest. The sessions of one side share a *board*, on which they claim tests and
write what each *block* got: a `with pytest.raises(...)`, or one of its kin.
"""

COPY = "project"  # the folder, in a session's working folder, that holds the tests
SESSION_SECONDS = 600  # after this a session claims no more, so that its script has a time limit
