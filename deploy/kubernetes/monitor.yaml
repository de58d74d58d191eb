# For the Prometheus Operator. Any other way of scraping each pod's /metrics does as well.
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata: {name: labelwire}
spec:
  selector: {matchLabels: {app.kubernetes.io/name: labelwire}}
  podMetricsEndpoints:
    - {port: http, interval: 15s}
