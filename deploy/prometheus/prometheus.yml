global:
  scrape_interval: 15s
  evaluation_interval: 30s

rule_files: [alerts.yml]

scrape_configs:
  - job_name: labelwire
    # A service's name resolves to each of its containers, however many there are.
    dns_sd_configs:
      - names: [api, labels, vectors, questions, poller]
        type: A
        port: 8080
