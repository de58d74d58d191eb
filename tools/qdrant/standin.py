"""Serve the part of Qdrant's gRPC API that labelwire's tests use, on loopback.

Points, payload indexes, filters and searches run on qdrant-edge-py, the server's own engine as a library.
The list of collections, aliases, the API key and the status codes are imitated here.

It prints its port, and stops when its standard input closes.
"""

import argparse
import itertools
import sys
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import grpc
import qdrant_edge as edge
from qdrant_client import grpc as pb
from qdrant_client.conversions.conversion import grpc_to_payload, payload_to_grpc

FIELD_TYPES = {
    pb.FieldTypeKeyword: (edge.PayloadSchemaType.Keyword, pb.Keyword),
    pb.FieldTypeInteger: (edge.PayloadSchemaType.Integer, pb.Integer),
    pb.FieldTypeDatetime: (edge.PayloadSchemaType.Datetime, pb.Datetime),
}


class Refusal(Exception):
    def __init__(self, code: grpc.StatusCode, message: str) -> None:
        super().__init__(message)
        self.code = code


def present(message: Any) -> dict[str, Any]:
    return {field.name: value for field, value in message.ListFields()}


def to_condition(condition: Any) -> edge.FieldCondition:
    field = condition.field
    if field.HasField("match"):
        (value,) = present(field.match).values()
        return edge.FieldCondition(field.key, match=edge.MatchValue(value))
    if field.HasField("range"):
        return edge.FieldCondition(field.key, range=edge.RangeFloat(**present(field.range)))
    if field.HasField("datetime_range"):
        bounds = {name: time.ToJsonString() for name, time in present(field.datetime_range).items()}
        return edge.FieldCondition(field.key, range=edge.RangeDateTime(**bounds))
    raise NotImplementedError(condition)


def to_filter(message: Any) -> edge.Filter:
    clauses: dict[str, Any] = {name: [to_condition(c) for c in clause] for name, clause in present(message).items()}
    return edge.Filter(**clauses)


def to_vector(vector: Any) -> Any:
    if vector.HasField("sparse"):
        return edge.SparseVector(list(vector.sparse.indices), list(vector.sparse.values))
    return list(vector.dense.data)


def to_search(request: Any) -> dict[str, Any]:
    """Return the arguments that a query and a prefetch share."""
    query: Any
    if request.query.HasField("rrf"):
        query = edge.Fusion.Rrf(request.query.rrf.k)
    elif request.query.HasField("nearest"):
        query = edge.Query.Nearest(to_vector(request.query.nearest), using=request.using)
    else:
        query = None
    return {
        "limit": request.limit or 10,
        "query": query,
        "prefetches": [edge.Prefetch(**to_search(prefetch)) for prefetch in request.prefetch],
        "filter": to_filter(request.filter),
        "params": edge.SearchParams(exact=request.params.exact),
    }


class Server:
    """Each method that is named like a call of the API serves that call."""

    def __init__(self, folder: Path) -> None:
        self.folders = (folder / str(n) for n in itertools.count())
        self.shards: dict[str, edge.EdgeShard] = {}
        self.aliases: dict[str, str] = {}

    def shard(self, request: Any) -> edge.EdgeShard:
        name = self.aliases.get(request.collection_name, request.collection_name)
        if name not in self.shards:
            raise Refusal(grpc.StatusCode.NOT_FOUND, f"no collection {name}")
        return self.shards[name]

    def update(self, request: Any, operation: edge.UpdateOperation) -> Any:
        self.shard(request).update(operation)
        return pb.PointsOperationResponse(result=pb.UpdateResult(status=pb.Completed))

    def collections_CollectionExists(self, request: Any) -> Any:
        return pb.CollectionExistsResponse(result=pb.CollectionExists(exists=request.collection_name in self.shards))

    def collections_Create(self, request: Any) -> Any:
        if request.collection_name in self.shards:
            raise Refusal(grpc.StatusCode.ALREADY_EXISTS, "the collection exists")
        config = edge.EdgeConfig(
            vectors={
                name: edge.EdgeVectorParams(p.size, getattr(edge.Distance, pb.Distance.Name(p.distance)), p.on_disk)
                for name, p in request.vectors_config.params_map.map.items()
            },
            sparse_vectors={
                name: edge.EdgeSparseVectorParams(modifier=edge.Modifier.Idf if p.modifier == pb.Idf else None)
                for name, p in request.sparse_vectors_config.map.items()
            },
            on_disk_payload=request.on_disk_payload,
        )
        folder = next(self.folders)
        folder.mkdir()
        self.shards[request.collection_name] = edge.EdgeShard.create(str(folder), config)
        return pb.CollectionOperationResponse(result=True)

    def collections_Get(self, request: Any) -> Any:
        info = self.shard(request).info()
        kinds = {str(kind): wire for kind, wire in FIELD_TYPES.values()}
        schema = {
            name: pb.PayloadSchemaInfo(data_type=kinds[str(index.data_type)], points=index.points)
            for name, index in info.payload_schema.items()
        }
        result = pb.CollectionInfo(points_count=info.points_count, payload_schema=schema)
        return pb.GetCollectionInfoResponse(result=result)

    def collections_Delete(self, request: Any) -> Any:
        shard = self.shards.pop(request.collection_name, None)
        if shard is not None:
            shard.close()
        self.aliases = {alias: name for alias, name in self.aliases.items() if name in self.shards}
        return pb.CollectionOperationResponse(result=shard is not None)

    def collections_List(self, _: Any) -> Any:
        return pb.ListCollectionsResponse(collections=[pb.CollectionDescription(name=name) for name in self.shards])

    def collections_ListAliases(self, _: Any) -> Any:
        aliases = [pb.AliasDescription(alias_name=alias, collection_name=name) for alias, name in self.aliases.items()]
        return pb.ListAliasesResponse(aliases=aliases)

    def collections_ListCollectionAliases(self, request: Any) -> Any:
        aliases = self.collections_ListAliases(request).aliases
        return pb.ListAliasesResponse(aliases=[a for a in aliases if a.collection_name == request.collection_name])

    def collections_UpdateAliases(self, request: Any) -> Any:
        for action in request.actions:
            if action.HasField("delete_alias"):
                del self.aliases[action.delete_alias.alias_name]
            else:
                self.shard(action.create_alias)
                self.aliases[action.create_alias.alias_name] = action.create_alias.collection_name
        return pb.CollectionOperationResponse(result=True)

    def points_CreateFieldIndex(self, request: Any) -> Any:
        kind, _ = FIELD_TYPES[request.field_type]
        return self.update(request, edge.UpdateOperation.create_field_index(request.field_name, kind))

    def points_Upsert(self, request: Any) -> Any:
        points = [
            edge.Point(
                point.id.uuid,
                {name: to_vector(vector) for name, vector in point.vectors.vectors.vectors.items()},
                grpc_to_payload(point.payload),
            )
            for point in request.points
        ]
        return self.update(request, edge.UpdateOperation.upsert_points(points))

    def points_Delete(self, request: Any) -> Any:
        if not request.points.HasField("filter"):
            raise NotImplementedError("deleting by id")
        return self.update(request, edge.UpdateOperation.delete_points_by_filter(to_filter(request.points.filter)))

    def points_Count(self, request: Any) -> Any:
        count = self.shard(request).count(edge.CountRequest(request.exact, to_filter(request.filter)))
        return pb.CountResponse(result=pb.CountResult(count=count))

    def points_Query(self, request: Any) -> Any:
        with_payload = list(request.with_payload.include.fields) or request.with_payload.enable
        found = self.shard(request).query(edge.QueryRequest(**to_search(request), with_payload=with_payload))
        return pb.QueryResponse(
            result=[
                pb.ScoredPoint(id=pb.PointId(uuid=str(p.id)), score=p.score, payload=payload_to_grpc(p.payload or {}))
                for p in found
            ]
        )


def servicer(base: Any, prefix: str, server: Server, guard: Callable[[Any], Any]) -> Any:
    """Return base's servicer, with the server's methods in place of those that answer "unimplemented"."""
    instance = base()
    for name in dir(server):
        if name.startswith(prefix):
            setattr(instance, name.removeprefix(prefix), guard(getattr(server, name)))
    return instance


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="an empty folder for the data")
    parser.add_argument("--api-key")
    parser.add_argument("--tls", type=Path, help="a PEM file with the certificate and its key")
    args = parser.parse_args()
    lock = threading.Lock()

    def guard(method: Callable[[Any], Any]) -> Callable[[Any, Any], Any]:
        def call(request: Any, context: Any) -> Any:
            try:
                if args.api_key and dict(context.invocation_metadata()).get("api-key") != args.api_key:
                    raise Refusal(grpc.StatusCode.UNAUTHENTICATED, "wrong API key")
                with lock:
                    return method(request)
            except Refusal as refusal:
                context.abort(refusal.code, str(refusal))

        return call

    server = Server(args.folder)
    # The Go client pings idle connections, which the real server allows.
    wire = grpc.server(ThreadPoolExecutor(4), options=[("grpc.http2.max_ping_strikes", 0)])
    pb.add_CollectionsServicer_to_server(servicer(pb.CollectionsServicer, "collections_", server, guard), wire)
    pb.add_PointsServicer_to_server(servicer(pb.PointsServicer, "points_", server, guard), wire)
    if args.tls:
        pem = args.tls.read_bytes()
        port = wire.add_secure_port("127.0.0.1:0", grpc.ssl_server_credentials([(pem, pem)]))
    else:
        port = wire.add_insecure_port("127.0.0.1:0")
    wire.start()
    print(port, flush=True)
    sys.stdin.read()
    wire.stop(0).wait()


if __name__ == "__main__":
    main()
