# promtool test rules deploy/monitoring/alerts_test.yaml
rule_files: [alerts.yaml]
evaluation_interval: 1m

tests:
  - name: a healthy service raises nothing
    interval: 1m
    input_series:
      - { series: 'up{job="axwright", instance="a"}', values: 1x30 }
      - { series: 'up{job="axwright", instance="b"}', values: 1x26 0 0 0 0 }
      - { series: 'mcp_action_duration_seconds_bucket{job="axwright", action="browser_click", status="ok", le="1"}', values: 0+60x30 }
      - { series: 'mcp_action_duration_seconds_bucket{job="axwright", action="browser_click", status="ok", le="10"}', values: 0+61x30 }
      - { series: 'mcp_action_duration_seconds_bucket{job="axwright", action="browser_click", status="ok", le="+Inf"}', values: 0+61x30 }
      - { series: 'mcp_action_duration_seconds_bucket{job="axwright", action="browser_wait_for", status="ok", le="1"}', values: 0x30 }
      - { series: 'mcp_action_duration_seconds_bucket{job="axwright", action="browser_wait_for", status="ok", le="10"}', values: 0+60x30 }
      - { series: 'mcp_action_duration_seconds_bucket{job="axwright", action="browser_wait_for", status="ok", le="+Inf"}', values: 0+60x30 }
      - { series: 'mcp_server_http_requests_total{job="axwright", code="200"}', values: 0+100x30 }
      - { series: 'mcp_server_http_requests_total{job="axwright", code="429"}', values: 0+2x30 }
      - { series: 'mcp_queue_length{job="axwright", instance="a"}', values: 0x25 4x4 }
      - { series: 'mcp_browser_crashes_total{job="axwright", instance="a"}', values: 7x25 8x4 }
      - { series: 'mcp_tls_certificate_expiry_timestamp_seconds{job="axwright", instance="a"}', values: 1296000x30 }
      - { series: 'mcp_tls_certificate_expiry_timestamp_seconds{job="axwright", instance="b"}', values: 0x30 }
    promql_expr_test:
      - { expr: 'ALERTS{alertstate="firing"}', eval_time: 30m, exp_samples: [] }

  - name: down
    interval: 1m
    input_series:
      - { series: 'up{job="axwright", instance="a"}', values: 1 0x20 }
      - { series: 'up{job="axwright", instance="b"}', values: 1x10 stale }
    alert_rule_test:
      - { alertname: AxwrightDown, eval_time: 10m }
      - alertname: AxwrightReplicaDown
        eval_time: 10m
        exp_alerts:
          - exp_labels: { severity: warning, job: axwright, instance: a }
            exp_annotations: { summary: a does not answer. Read its log. }
      - alertname: AxwrightDown
        eval_time: 14m
        exp_alerts:
          - exp_labels: { severity: critical }
            exp_annotations: { summary: No replica answers. Check the pods and the scrape token. }

  - name: an overloaded service raises the rest
    interval: 1m
    input_series:
      - { series: 'up{job="axwright", instance="a"}', values: 1x30 }
      - { series: 'mcp_action_duration_seconds_bucket{job="axwright", action="browser_click", status="ok", le="1"}', values: 0+40x30 }
      - { series: 'mcp_action_duration_seconds_bucket{job="axwright", action="browser_click", status="ok", le="10"}', values: 0+60x30 }
      - { series: 'mcp_action_duration_seconds_bucket{job="axwright", action="browser_click", status="ok", le="+Inf"}', values: 0+60x30 }
      - { series: 'mcp_server_http_requests_total{job="axwright", code="200"}', values: 0+100x30 }
      - { series: 'mcp_server_http_requests_total{job="axwright", code="429"}', values: 0+10x30 }
      - { series: 'mcp_queue_length{job="axwright", instance="a"}', values: 4x30 }
      - { series: 'mcp_browser_crashes_total{job="axwright", instance="a"}', values: 0x25 1 2 3 3 3 }
      - { series: 'mcp_tls_certificate_expiry_timestamp_seconds{job="axwright", instance="a"}', values: 1123200x30 }
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 30m
        exp_samples:
          - { labels: '{alertname="AxwrightSlow"}', value: 1 }
          - { labels: '{alertname="AxwrightRateLimited"}', value: 1 }
          - { labels: '{alertname="AxwrightQueueing"}', value: 1 }
          - { labels: '{alertname="AxwrightBrowsersCrashing"}', value: 1 }
          - { labels: '{alertname="AxwrightCertificateExpiring"}', value: 1 }
