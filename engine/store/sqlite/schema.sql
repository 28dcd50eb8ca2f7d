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
    retired     INTEGER NOT NULL,
    calls       TEXT NOT NULL, -- names, each on a line
    messages    TEXT NOT NULL, -- likewise
    definition  BLOB NOT NULL,
    source      TEXT NOT NULL,
    PRIMARY KEY (tenant, name, version)
) STRICT;

CREATE TABLE standings (
    tenant   TEXT NOT NULL,
    name     TEXT NOT NULL,
    disabled INTEGER NOT NULL,
    draft    TEXT NOT NULL,
    PRIMARY KEY (tenant, name)
) STRICT;

CREATE TABLE policies (
    tenant TEXT NOT NULL,
    state  TEXT NOT NULL,
    keep   TEXT NOT NULL,
    PRIMARY KEY (tenant, state)
) STRICT;

CREATE TABLE schedules (
    tenant  TEXT NOT NULL,
    name    TEXT NOT NULL,
    key     TEXT NOT NULL,
    next_at INTEGER NOT NULL,
    last    BLOB NOT NULL,
    PRIMARY KEY (tenant, name, key)
) STRICT;
CREATE INDEX schedules_due ON schedules (next_at);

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
    started_at      INTEGER NOT NULL,
    state           TEXT NOT NULL,
    updated_at      INTEGER NOT NULL,
    tree_version    INTEGER NOT NULL DEFAULT 0,
    tree_tokens     INTEGER NOT NULL DEFAULT 0,
    outcome         TEXT NOT NULL DEFAULT '',
    ended           INTEGER NOT NULL DEFAULT false,
    busy            INTEGER NOT NULL DEFAULT false,
    held            INTEGER NOT NULL DEFAULT false,
    wake_at         INTEGER NOT NULL DEFAULT 0,
    status          TEXT NOT NULL DEFAULT '',
    label           TEXT NOT NULL DEFAULT '',
    initiator       TEXT NOT NULL DEFAULT '',
    correlation_key TEXT NOT NULL DEFAULT '',
    idempotency_key TEXT NOT NULL DEFAULT '',
    -- Only a child has these.
    parent          BLOB,
    tree            BLOB,
    root            BLOB,
    root_workflow   TEXT,
    origin          TEXT,
    FOREIGN KEY (workflow_tenant, workflow, version) REFERENCES workflows
) STRICT, WITHOUT ROWID;
CREATE INDEX instances_by_workflow ON instances (tenant, workflow, id);
-- Most instances complete, so they are found soon enough without an index, which each would pay for.
CREATE INDEX instances_by_state ON instances (state, tenant, id) WHERE state <> 'completed';
CREATE INDEX instances_by_correlation ON instances (tenant, correlation_key, id) WHERE correlation_key <> '';
CREATE UNIQUE INDEX instances_by_idempotency ON instances (tenant, workflow, idempotency_key) WHERE idempotency_key <> '';
CREATE INDEX instances_busy ON instances (id) WHERE busy;
CREATE INDEX instances_busy_by_tree ON instances (tree, id) WHERE busy AND tree IS NOT NULL;
CREATE INDEX instances_by_wake ON instances (wake_at, id) WHERE wake_at > 0;
CREATE INDEX instances_by_status ON instances (tenant, status, id) WHERE status <> '';
CREATE INDEX instances_by_parent ON instances (parent, id) WHERE parent IS NOT NULL;
CREATE INDEX instances_by_root_workflow ON instances (tenant, root_workflow, id) WHERE parent IS NOT NULL;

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

CREATE TABLE jobs (
    instance BLOB NOT NULL,
    token    INTEGER NOT NULL,
    lease    INTEGER NOT NULL,
    tenant   TEXT NOT NULL, -- '' for a job of the engine's own
    topic    TEXT NOT NULL,
    node     TEXT NOT NULL,
    due_at   INTEGER NOT NULL,
    worker   TEXT NOT NULL,
    offers   INTEGER NOT NULL,
    held     INTEGER NOT NULL,
    PRIMARY KEY (instance, token)
) STRICT, WITHOUT ROWID;
CREATE INDEX jobs_due ON jobs (tenant, topic, due_at) WHERE NOT held;

CREATE TABLE subscriptions (
    position INTEGER PRIMARY KEY,
    instance BLOB NOT NULL,
    wait     INTEGER NOT NULL,
    tree     BLOB NOT NULL,
    tenant   TEXT NOT NULL,
    name     TEXT NOT NULL,
    key      TEXT NOT NULL,
    UNIQUE (instance, wait)
) STRICT;
CREATE INDEX subscriptions_by_channel ON subscriptions (tenant, name, key, wait < 0);

CREATE TABLE messages (
    number     INTEGER PRIMARY KEY AUTOINCREMENT,
    tenant     TEXT NOT NULL,
    name       TEXT NOT NULL,
    key        TEXT NOT NULL,
    id         TEXT NOT NULL,
    state      INTEGER NOT NULL,
    triggers   INTEGER NOT NULL,
    at         INTEGER NOT NULL,
    expires_at INTEGER NOT NULL,
    forget_at  INTEGER NOT NULL,
    payload    TEXT NOT NULL
) STRICT;
CREATE INDEX messages_open ON messages (tenant, name, key) WHERE state < 2;
CREATE UNIQUE INDEX messages_by_id ON messages (tenant, name, key, id) WHERE id <> '';
CREATE INDEX messages_to_forget ON messages (forget_at);

CREATE TABLE notifications (
    position INTEGER PRIMARY KEY AUTOINCREMENT,
    tenant   TEXT NOT NULL,
    instance BLOB NOT NULL,
    workflow TEXT NOT NULL,
    node     TEXT NOT NULL,
    at       INTEGER NOT NULL,
    tag      TEXT NOT NULL,
    message  TEXT NOT NULL,
    data     TEXT NOT NULL
) STRICT;
CREATE INDEX notifications_by_tenant ON notifications (tenant);
CREATE INDEX notifications_by_instance ON notifications (instance);
