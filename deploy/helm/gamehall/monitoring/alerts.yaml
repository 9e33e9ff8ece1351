# docs/operating/monitoring.md says what to do about each alert.
# Every gateway reports for the whole hall, so each rule takes the largest of their answers.
groups:
  - name: gamehall
    rules:
      - alert: GamehallDown
        expr: max by (hall) (up{job="gamehall"}) == 0 or absent(up{job="gamehall"})
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: No gateway gives the hall's metrics, so the gateways or the matchmaker are down.
      - alert: GamehallCannotStartGames
        expr: max by (hall) (gamehall_healthy{job="gamehall"}) == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: No game can start. `gamehall status` gives the cause.
      - alert: GamehallGamesStranded
        expr: max by (hall) (gamehall_games_stranded{job="gamehall"}) > 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: Games are waiting for a referee that all their gateways can reach.
      - alert: GamehallDatabaseFailing
        expr: max by (hall) (gamehall_record_healthy{job="gamehall"}) == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: The database is out of order, so results wait on disk and registered players cannot log in.
      - alert: GamehallDiskFailing
        expr: max by (hall) (gamehall_disk_healthy{job="gamehall"}) == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: The matchmaker cannot write to its data folder or its spool.
      - alert: GamehallRowsRefused
        expr: max by (hall) (increase(gamehall_record_dropped_total{job="gamehall"}[1h])) > 0
        labels: {severity: critical}
        annotations:
          summary: The database has refused rows, which are kept in the spool.
      - alert: GamehallResultsPilingUp
        expr: max by (hall) (gamehall_record_backlog{job="gamehall"}) > 10000
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Over 10,000 results are waiting for the database.
      - alert: GamehallGatewayEvicted
        expr: max by (hall) (increase(gamehall_evictions_total{job="gamehall"}[15m])) > 0
        labels: {severity: warning}
        annotations:
          summary: A gateway worker fell silent, and its players lost their connections.
      - alert: GamehallManyVoidGames
        expr: >-
          sum by (hall) (max by (hall, kind) (increase(gamehall_games_void_total{job="gamehall"}[10m])))
          > 10 + 0.1 * sum by (hall) (max by (hall, kind) (increase(gamehall_games_ended_total{job="gamehall"}[10m])))
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: More than a tenth of the games are void.
      - alert: GamehallSlowMoves
        expr: >-
          histogram_quantile(0.99, max by (hall, le) (rate(gamehall_relay_seconds_bucket{job="gamehall"}[5m]))) > 0.25
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: One round trip to a referee in a hundred takes over 250 ms.
      - alert: GamehallOneReferee
        expr: max by (hall) (gamehall_nodes{job="gamehall", role="referee"}) == 1
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Only one referee is up, so every game would pause if it failed.
      - alert: GamehallNoRunner
        expr: >-
          max by (hall) (gamehall_runners{job="gamehall"}) == 0 and max by (hall)
          (gamehall_arena_versions_waiting{job="gamehall"} + gamehall_arena_games_to_play{job="gamehall"}) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: An arena has work, but no runner is connected.
      - alert: GamehallJobsGivenBack
        expr: >-
          sum by (hall) (max by (hall, kind) (increase(gamehall_jobs_undone_total{job="gamehall"}[10m])))
          > 3 + 0.25 * sum by (hall) (max by (hall, kind) (increase(gamehall_jobs_done_total{job="gamehall"}[10m])))
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: Over a fifth of the runners' jobs have to be done again.
      - alert: GamehallLeftDraining
        expr: max by (hall) (gamehall_draining{job="gamehall"}) == 1
        for: 1h
        labels: {severity: warning}
        annotations:
          summary: The hall has been draining for an hour, so no game starts.
