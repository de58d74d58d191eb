# KEDA gives each stage a pod for every `threshold` events that wait for it, up to one for each partition.
# Held work counts, since it enters its topic only a little at a time.
apiVersion: v1
kind: List
items:
  - apiVersion: keda.sh/v1alpha1
    kind: ScaledObject
    metadata: {name: labelwire-parse}
    spec:
      scaleTargetRef: {name: labelwire-parse}
      minReplicaCount: 1
      maxReplicaCount: &partitions 6
      triggers:
        - type: prometheus
          metadata:
            serverAddress: &prometheus http://prometheus-operated.monitoring:9090
            query: max(labelwire_stage_lag{stage="parse"} + labelwire_stage_held{stage="parse"})
            threshold: "100"

  - apiVersion: keda.sh/v1alpha1
    kind: ScaledObject
    metadata: {name: labelwire-chunk}
    spec:
      scaleTargetRef: {name: labelwire-chunk}
      minReplicaCount: 1
      maxReplicaCount: *partitions
      triggers:
        - type: prometheus
          metadata:
            serverAddress: *prometheus
            query: max(labelwire_stage_lag{stage="chunk"} + labelwire_stage_held{stage="chunk"})
            threshold: "10"

  - apiVersion: keda.sh/v1alpha1
    kind: ScaledObject
    metadata: {name: labelwire-detect}
    spec:
      scaleTargetRef: {name: labelwire-detect}
      minReplicaCount: 1
      maxReplicaCount: *partitions
      triggers:
        - type: prometheus
          metadata:
            serverAddress: *prometheus
            query: max(labelwire_stage_lag{stage="detect"} + labelwire_stage_held{stage="detect"})
            threshold: "100"

  - apiVersion: keda.sh/v1alpha1
    kind: ScaledObject
    metadata: {name: labelwire-recheck}
    spec:
      scaleTargetRef: {name: labelwire-recheck}
      minReplicaCount: 1
      maxReplicaCount: *partitions
      triggers:
        - type: prometheus
          metadata:
            serverAddress: *prometheus
            query: max(labelwire_stage_lag{stage="recheck"} + labelwire_stage_held{stage="recheck"})
            threshold: "100"

  - apiVersion: keda.sh/v1alpha1
    kind: ScaledObject
    metadata: {name: labelwire-notify}
    spec:
      scaleTargetRef: {name: labelwire-notify}
      minReplicaCount: 1
      maxReplicaCount: *partitions
      triggers:
        - type: prometheus
          metadata:
            serverAddress: *prometheus
            query: max(labelwire_stage_lag{stage="notify"} + labelwire_stage_held{stage="notify"})
            threshold: "100"

  - apiVersion: keda.sh/v1alpha1
    kind: ScaledObject
    metadata: {name: labelwire-embed}
    spec:
      scaleTargetRef: {name: labelwire-embed}
      minReplicaCount: 1
      maxReplicaCount: *partitions
      triggers:
        - type: prometheus
          metadata:
            serverAddress: *prometheus
            query: max(labelwire_stage_lag{stage="embed"} + labelwire_stage_held{stage="embed"})
            threshold: "20"

  - apiVersion: keda.sh/v1alpha1
    kind: ScaledObject
    metadata: {name: labelwire-upsert}
    spec:
      scaleTargetRef: {name: labelwire-upsert}
      minReplicaCount: 1
      maxReplicaCount: *partitions
      triggers:
        - type: prometheus
          metadata:
            serverAddress: *prometheus
            query: max(labelwire_stage_lag{stage="upsert"} + labelwire_stage_held{stage="upsert"})
            threshold: "100"

  - apiVersion: keda.sh/v1alpha1
    kind: ScaledObject
    metadata: {name: labelwire-retrieve}
    spec:
      scaleTargetRef: {name: labelwire-retrieve}
      minReplicaCount: 1
      maxReplicaCount: *partitions
      triggers:
        - type: prometheus
          metadata:
            serverAddress: *prometheus
            query: max(labelwire_stage_lag{stage="retrieve"} + labelwire_stage_held{stage="retrieve"})
            threshold: "5"

  - apiVersion: keda.sh/v1alpha1
    kind: ScaledObject
    metadata: {name: labelwire-extract}
    spec:
      scaleTargetRef: {name: labelwire-extract}
      minReplicaCount: 1
      maxReplicaCount: *partitions
      triggers:
        - type: prometheus
          metadata:
            serverAddress: *prometheus
            query: max(labelwire_stage_lag{stage="extract"} + labelwire_stage_held{stage="extract"})
            threshold: "5"

  - apiVersion: keda.sh/v1alpha1
    kind: ScaledObject
    metadata: {name: labelwire-validate}
    spec:
      scaleTargetRef: {name: labelwire-validate}
      minReplicaCount: 1
      maxReplicaCount: *partitions
      triggers:
        - type: prometheus
          metadata:
            serverAddress: *prometheus
            query: max(labelwire_stage_lag{stage="validate"} + labelwire_stage_held{stage="validate"})
            threshold: "10"
