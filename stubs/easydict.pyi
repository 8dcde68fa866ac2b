from _settings import DeepAttributeDict

class EasyDict(DeepAttributeDict):
    # One that is put into another is not copied.
    _shares_nodes = True
