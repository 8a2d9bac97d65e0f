import hypothesis

hypothesis.settings.register_profile("quick", derandomize=True, deadline=None, database=None, max_examples=60)
hypothesis.settings.load_profile("quick")
