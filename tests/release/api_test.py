"""The API that the new build installs has only grown since the release."""

from api_changes import breaking_changes, compile_api, parts
from fixtures import NEW_PREFIX, RELEASE, ReleaseTest


class ApiTest(ReleaseTest):
    def test_the_api_has_only_grown(self):
        old = compile_api(RELEASE.source / "proto")
        self.assertIn("method gridwend.v1.Pathfinder.FindPath", dict(parts(old)))
        self.assertEqual(breaking_changes(old, compile_api(NEW_PREFIX / "include")), [])
