# A Deployment for each role. The pods differ only in the label "stage", which becomes --only, and in their size.
apiVersion: v1
kind: List
items:
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: labelwire-api}
    spec:
      replicas: 2
      selector: {matchLabels: {stage: api}}
      template:
        metadata: {labels: {stage: api}}
        spec: &pod
          automountServiceAccountToken: false
          # Kubernetes would add variables that start with LABELWIRE_.
          enableServiceLinks: false
          securityContext: {runAsNonRoot: true, runAsUser: 10001, runAsGroup: 10001, seccompProfile: {type: RuntimeDefault}}
          volumes:
            - {name: tmp, emptyDir: {}}
            - {name: secrets, secret: {secretName: labelwire}}
          containers:
            - &container
              name: labelwire
              image: labelwire
              args: [up]
              envFrom:
                - configMapRef: {name: labelwire}
              env:
                - name: LABELWIRE_ONLY
                  valueFrom: {fieldRef: {fieldPath: "metadata.labels['stage']"}}
              ports:
                - {name: http, containerPort: 8080}
              # A start waits for any migration that is under way.
              startupProbe: {httpGet: {path: /healthz, port: http}, periodSeconds: 5, failureThreshold: 120}
              livenessProbe: {httpGet: {path: /healthz, port: http}, timeoutSeconds: 5}
              readinessProbe: {httpGet: {path: /readyz, port: http}, timeoutSeconds: 5}
              resources: {requests: {cpu: 100m, memory: 256Mi}, limits: {memory: 2Gi}}
              securityContext: {allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: {drop: [ALL]}}
              volumeMounts:
                - {name: tmp, mountPath: /tmp}
                - {name: secrets, mountPath: /run/secrets/labelwire, readOnly: true}

  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: labelwire-jobs}
    spec:
      replicas: 1
      selector: {matchLabels: {stage: jobs}}
      template:
        metadata: {labels: {stage: jobs}}
        spec:
          <<: *pod
          containers:
            - <<: *container
              args: [up, --only, "bulk,catalog,expire,expire-cases"]

  # It calls DailyMed and RxNav.
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: labelwire-poll}
    spec:
      replicas: 1
      selector: {matchLabels: {stage: poll}}
      template:
        metadata: {labels: {stage: poll}}
        spec: *pod

  # The stages name no replicas, which scaling.yaml sets.
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: labelwire-parse}
    spec:
      selector: {matchLabels: {stage: parse}}
      template:
        metadata: {labels: {stage: parse}}
        spec: *pod

  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: labelwire-chunk}
    spec:
      selector: {matchLabels: {stage: chunk}}
      template:
        metadata: {labels: {stage: chunk}}
        spec: *pod

  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: labelwire-detect}
    spec:
      selector: {matchLabels: {stage: detect}}
      template:
        metadata: {labels: {stage: detect}}
        spec: *pod

  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: labelwire-recheck}
    spec:
      selector: {matchLabels: {stage: recheck}}
      template:
        metadata: {labels: {stage: recheck}}
        spec: *pod

  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: labelwire-notify}
    spec:
      selector: {matchLabels: {stage: notify}}
      template:
        metadata: {labels: {stage: notify}}
        spec: *pod

  # Only embed and retrieve run the models, which use as many cores as the limit allows.
  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: labelwire-embed}
    spec:
      selector: {matchLabels: {stage: embed}}
      template:
        metadata: {labels: {stage: embed}}
        spec: &pod-with-models
          <<: *pod
          containers:
            - <<: *container
              resources: {requests: {cpu: "2", memory: 1Gi}, limits: {cpu: "2", memory: 2Gi}}

  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: labelwire-upsert}
    spec:
      selector: {matchLabels: {stage: upsert}}
      template:
        metadata: {labels: {stage: upsert}}
        spec: *pod

  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: labelwire-retrieve}
    spec:
      selector: {matchLabels: {stage: retrieve}}
      template:
        metadata: {labels: {stage: retrieve}}
        spec: *pod-with-models

  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: labelwire-extract}
    spec:
      selector: {matchLabels: {stage: extract}}
      template:
        metadata: {labels: {stage: extract}}
        spec: *pod

  - apiVersion: apps/v1
    kind: Deployment
    metadata: {name: labelwire-validate}
    spec:
      selector: {matchLabels: {stage: validate}}
      template:
        metadata: {labels: {stage: validate}}
        spec: *pod

  - apiVersion: v1
    kind: Service
    metadata: {name: labelwire}
    spec:
      selector: {stage: api}
      ports:
        - {name: http, port: 80, targetPort: http}
