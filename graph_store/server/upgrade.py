"""Moving a home's data to a newer release. The caller holds the folder's lock."""

import shutil
from dataclasses import replace

from clew.graph_store.errors import ClewError
from clew.graph_store.progress import Progress
from clew.graph_store.server.cache import fetch
from clew.graph_store.server.folder import Identity, ServerFolder
from clew.graph_store.server.java import java_for, newest_runnable
from clew.graph_store.server.launch import bring_up
from clew.graph_store.server.releases import RELEASES, release_named
from clew.graph_store.server.shutdown import shut_down


def upgrade(folder: ServerFolder, identity: Identity, progress: Progress) -> None:
    newer = RELEASES[RELEASES.index(release_named(identity.release)) + 1 :]
    if not newer:
        return
    java_for(newer[0])  # Says what to install when Java is what holds this home back.
    target = newest_runnable()
    fetch(target.version, target.jars(), progress)

    # The new release cannot be trusted to recover from the old one's crash, so stop cleanly.
    bring_up(folder, None, progress)
    shut_down(folder)
    identity = folder.identity() or identity
    backup = folder.path / f"data-{identity.release}"
    shutil.rmtree(backup, ignore_errors=True)
    shutil.copytree(folder.data, backup)
    folder.save_identity(replace(identity, release=target.version))
    try:
        bring_up(folder, None, progress)
    except BaseException as error:
        shut_down(folder)
        shutil.rmtree(folder.data)
        backup.rename(folder.data)
        folder.save_identity(identity)
        if isinstance(error, ClewError):
            raise type(error)(
                f"The upgrade was undone, and this home stays on {identity.release}. {error}"
            ) from error
        raise
    shutil.rmtree(backup)
