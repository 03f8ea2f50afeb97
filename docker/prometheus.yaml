global:
  scrape_interval: 5s

scrape_configs:
  # One name resolves to every replica. They are scraped by address, which the Host check allows.
  - job_name: gridwend
    dns_sd_configs:
      - names: [replicas]
        type: A
        port: 8080
