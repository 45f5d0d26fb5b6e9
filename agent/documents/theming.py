def follow(space, anew=False):
    return 0
