apiVersion: 1
providers:
  - name: labelwire
    type: file
    options:
      path: /etc/grafana/dashboards
