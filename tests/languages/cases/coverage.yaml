# The fields of the API that the suite need not exercise directly.

not sent:
  all:
    # The clients share obstacles through a batch, which also gives all its queries one version.
    - StreamPathsRequest.obstacles
  # The blocking client has no stream.
  python:
    - StreamPathsRequest.queries
    - StreamPathsRequest.cancelled_ids
    - StreamedQuery.id
    - StreamedQuery.request
    - StreamedQuery.timeout_micros
    - StreamedQuery.sight
    - StreamedQuery.verify

# Each client's own code turns these into its results, so a case cannot name them. A field that is
# added here needs that code in every client, and a case that depends on it.
reshaped:
  - BatchFindPathsResponse.answers
  - CloneMapResponse.map
  - DeleteMapResponse.version
  - DownloadMapResponse.cells
  - DownloadMapResponse.fences
  - DownloadMapResponse.links
  - DownloadMapResponse.map
  - DownloadMapResponse.rules
  - Duration.nanos
  - Duration.seconds
  - EditMapResponse.version
  - Error.code
  - Error.message
  - Fences.coordinates
  - Fences.floors
  - FindPathResponse.path
  - FindPathResponse.version
  - ListMapsResponse.maps
  - ListMapsResponse.next_page_token
  - PathAnswer.error
  - PathAnswer.id
  - PathAnswer.more
  - PathAnswer.path
  - PathAnswer.sight
  - PathAnswer.verdict
  - PathAnswer.version
  - Point.floor
  - Point.x
  - Point.y
  - Rect.floor
  - Rect.height
  - Rect.width
  - Rect.x
  - Rect.y
  - SetRulesResponse.map
  - StreamPathsResponse.answers
  - UploadMapResponse.map
  - UploadMapResponse.progress
  - WatchMapResponse.more
  # A watch gives it in `symbols`.
  - CellEdit.symbol
