-- Times are microseconds since 1970. Ids are UUIDv7, so their indexes are appended to.
-- The tenant of a workflow or a module is '' if every tenant shares it.

CREATE TABLE catalog (revision INTEGER NOT NULL) STRICT;
INSERT INTO catalog VALUES (0);

CREATE TABLE workflows (
    tenant      TEXT NOT NULL,
    name        TEXT NOT NULL,
    version     INTEGER NOT NULL,
    digest      TEXT NOT NULL,
    description TEXT NOT NULL,
    deployed_at INTEGER NOT NULL,
    definition  BLOB NOT NULL,
    source      TEXT NOT NULL,
    PRIMARY KEY (tenant, name, version)
) STRICT;

CREATE TABLE module_bytes (
    digest TEXT NOT NULL,
    tenant TEXT NOT NULL,
    wasm   BLOB NOT NULL,
    PRIMARY KEY (digest, tenant)
) STRICT;

CREATE TABLE modules (
    tenant      TEXT NOT NULL,
    name        TEXT NOT NULL,
    version     TEXT NOT NULL,
    digest      TEXT NOT NULL,
    description BLOB NOT NULL,
    active      INTEGER NOT NULL,
    added_at    INTEGER NOT NULL,
    PRIMARY KEY (tenant, name, version),
    FOREIGN KEY (digest, tenant) REFERENCES module_bytes
) STRICT;
CREATE UNIQUE INDEX modules_active ON modules (tenant, name) WHERE active;

CREATE TABLE instances (
    id              BLOB NOT NULL PRIMARY KEY,
    tenant          TEXT NOT NULL,
    workflow_tenant TEXT NOT NULL,
    workflow        TEXT NOT NULL,
    version         INTEGER NOT NULL,
    label           TEXT NOT NULL,
    initiator       TEXT NOT NULL,
    correlation_key TEXT NOT NULL,
    idempotency_key TEXT NOT NULL,
    started_at      INTEGER NOT NULL,
    tree_version    INTEGER NOT NULL,
    state           TEXT NOT NULL,
    outcome         TEXT NOT NULL,
    status          TEXT NOT NULL,
    ended           INTEGER NOT NULL,
    busy            INTEGER NOT NULL,
    updated_at      INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX instances_by_workflow ON instances (tenant, workflow, id);
-- Most instances complete, so they are found soon enough without an index, which each would pay for.
CREATE INDEX instances_by_state ON instances (state, tenant, id) WHERE state <> 'completed';
CREATE INDEX instances_by_correlation ON instances (tenant, correlation_key, id) WHERE correlation_key <> '';
CREATE UNIQUE INDEX instances_by_idempotency ON instances (tenant, workflow, idempotency_key) WHERE idempotency_key <> '';
CREATE INDEX instances_busy ON instances (id) WHERE busy;

CREATE TABLE history (
    position INTEGER PRIMARY KEY,
    instance BLOB NOT NULL,
    number   INTEGER NOT NULL,
    tenant   TEXT NOT NULL,
    at       INTEGER NOT NULL,
    command  TEXT NOT NULL,
    events   BLOB NOT NULL,
    UNIQUE (instance, number)
) STRICT;

CREATE TABLE snapshots (
    instance BLOB NOT NULL PRIMARY KEY REFERENCES instances,
    tenant   TEXT NOT NULL,
    through  INTEGER NOT NULL,
    state    BLOB NOT NULL
) STRICT;

CREATE TABLE incidents (
    tenant   TEXT NOT NULL,
    instance BLOB NOT NULL REFERENCES instances,
    number   INTEGER NOT NULL,
    workflow TEXT NOT NULL,
    node     TEXT NOT NULL,
    kind     TEXT NOT NULL,
    message  TEXT NOT NULL,
    PRIMARY KEY (instance, number)
) STRICT;
CREATE INDEX incidents_by_tenant ON incidents (tenant, instance, number);
