# Headless, so that its name resolves to every ready pod and clients balance each call themselves.
apiVersion: v1
kind: Service
metadata:
  name: gridwend
spec:
  clusterIP: None
  selector: {app.kubernetes.io/name: gridwend}
  ports:
    - {name: grpc, port: 50051}
    - {name: https, port: 8080}
