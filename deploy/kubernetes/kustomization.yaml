# kubectl apply -k deploy/kubernetes. See docs/deploy.md for what the cluster must have.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: labelwire
resources: [workloads.yaml, scaling.yaml, monitor.yaml]

labels:
  - pairs: {app.kubernetes.io/name: labelwire}
    includeSelectors: true

images:
  # Set newName to where you pushed it.
  - {name: labelwire, newName: labelwire, newTag: 0.1.0}

configMapGenerator:
  - name: labelwire
    literals:
      - LABELWIRE_POSTGRES_FILE=/run/secrets/labelwire/postgres
      - LABELWIRE_KAFKA=kafka:9093
      - LABELWIRE_KAFKA_TLS_CA=/run/secrets/labelwire/kafka-ca.pem
      - LABELWIRE_KAFKA_SASL=scram-sha-512
      - LABELWIRE_KAFKA_USER=labelwire
      - LABELWIRE_KAFKA_PASSWORD_FILE=/run/secrets/labelwire/kafka-password
      - LABELWIRE_PARTITIONS=6
      - LABELWIRE_WORKERS=2
      - LABELWIRE_PUBLIC_METRICS=true
      - LABELWIRE_LOG_FORMAT=json
