import pytest

from tests.system.deploy.kubernetes.cluster import control_plane


@pytest.fixture(scope="package")
def cluster(tmp_path_factory):
    with control_plane(tmp_path_factory.mktemp("cluster")) as cluster:
        yield cluster
