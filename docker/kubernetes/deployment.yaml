# Needs three secrets, which docs/operations.md shows how to make: gridwend-store, gridwend-tls and
# gridwend-tokens.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: gridwend
spec:
  replicas: 3
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  selector:
    matchLabels: {app.kubernetes.io/name: gridwend}
  template:
    metadata:
      labels: {app.kubernetes.io/name: gridwend}
    spec:
      automountServiceAccountToken: false
      # Otherwise a Service named gridwend-* would add GRIDWEND_* variables, which the server reads.
      enableServiceLinks: false
      terminationGracePeriodSeconds: 45
      securityContext:
        runAsNonRoot: true
        fsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/name: gridwend}
      containers:
        - name: server
          image: gridwend
          env:
            - name: GRIDWEND_STORE
              valueFrom:
                secretKeyRef: {name: gridwend-store, key: url}
            - name: GRIDWEND_THREADS
              valueFrom:
                resourceFieldRef: {resource: requests.cpu}
            - {name: GRIDWEND_TLS_CERT, value: /etc/gridwend/tls/tls.crt}
            - {name: GRIDWEND_TLS_KEY, value: /etc/gridwend/tls/tls.key}
            - {name: GRIDWEND_TOKEN_FILE, value: /etc/gridwend/tokens/tokens}
            - {name: GRIDWEND_LOG_FORMAT, value: json}
            - {name: GRIDWEND_DRAIN_DELAY, value: "5"}
            - {name: GRIDWEND_SHUTDOWN_GRACE, value: "30"}
          ports:
            - {name: grpc, containerPort: 50051}
            - {name: health, containerPort: 50052}
            - {name: https, containerPort: 8080}
          # gRPC probes speak no TLS, so they use the plain health port. Loading the maps may take
          # up to ten minutes.
          startupProbe:
            grpc: {port: 50052}
            periodSeconds: 2
            failureThreshold: 300
          readinessProbe:
            grpc: {port: 50052}
            periodSeconds: 2
            timeoutSeconds: 2
          livenessProbe:
            grpc: {port: 50052}
            periodSeconds: 10
            timeoutSeconds: 5
            failureThreshold: 6
          resources:
            requests: {cpu: "2", memory: 4Gi}
            limits: {memory: 4Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: tls, mountPath: /etc/gridwend/tls, readOnly: true}
            - {name: tokens, mountPath: /etc/gridwend/tokens, readOnly: true}
      volumes:
        - name: tls
          secret: {secretName: gridwend-tls, defaultMode: 0440}
        - name: tokens
          secret: {secretName: gridwend-tokens, defaultMode: 0440}
