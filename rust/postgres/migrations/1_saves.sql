-- Version 1. A migration that has been released is never edited: add the next one.
--
-- Each function is called as one statement, so a server that freezes holds no lock. A server numbers
-- its calls as steps, and a step is carried out once, however often or late it arrives.

CREATE SCHEMA IF NOT EXISTS ns_backpack;

-- One row. The game's time is the seconds since it began.
CREATE TABLE ns_backpack.game (
    version integer NOT NULL,
    timeline bigint NOT NULL DEFAULT floor(random() * 4294967296),
    began_at timestamptz NOT NULL DEFAULT now()
);
INSERT INTO ns_backpack.game (version) VALUES (0);

-- A row for each time that a server has opened the game.
CREATE TABLE ns_backpack.servers (
    id bigint PRIMARY KEY,
    name text NOT NULL,
    expires_at timestamptz NOT NULL,
    -- The last step that was carried out.
    step bigint NOT NULL,
    -- How often a renewal has found the lease run out.
    lapse bigint NOT NULL
) WITH (fillfactor = 20);

CREATE TABLE ns_backpack.saves (
    id text COLLATE "C" PRIMARY KEY,
    name text COLLATE "C",
    -- For a letter, the id of the key that it goes to.
    recipient text COLLATE "C",
    -- Null while a key that has no save is held.
    text text,
    revision bigint NOT NULL DEFAULT 0,
    holder bigint,
    -- The holder's step that took it.
    fence bigint NOT NULL,
    -- The server that is next.
    wanted_by bigint
) WITH (fillfactor = 80);
-- A name may be longer than an index allows.
CREATE INDEX ON ns_backpack.saves (left(name, 200)) WHERE name IS NOT NULL;
CREATE INDEX ON ns_backpack.saves (holder) WHERE holder IS NOT NULL;
CREATE INDEX ON ns_backpack.saves (recipient) WHERE recipient IS NOT NULL;

CREATE TABLE ns_backpack.ledger (
    number bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    at timestamptz NOT NULL DEFAULT now(),
    server text NOT NULL,
    key_id text COLLATE "C" NOT NULL,
    key text NOT NULL,
    event text NOT NULL CHECK (event IN ('made', 'moved', 'destroyed')),
    item text NOT NULL,
    uid bigint,
    units bigint NOT NULL,
    other_key text,
    player text,
    action text
);
CREATE INDEX ON ns_backpack.ledger (uid) WHERE uid IS NOT NULL;

CREATE FUNCTION ns_backpack.is_running(server bigint) RETURNS boolean
LANGUAGE sql STABLE AS $$
    SELECT EXISTS (SELECT FROM ns_backpack.servers WHERE id = server AND expires_at > now())
$$;

CREATE FUNCTION ns_backpack.tell(server bigint, words text) RETURNS void
LANGUAGE sql AS $$
    SELECT pg_notify('ns_backpack_' || server, words)
$$;

-- False if the step has been carried out before.
CREATE FUNCTION ns_backpack.begin_step(me bigint, new_step bigint) RETURNS boolean
LANGUAGE plpgsql AS $$
BEGIN
    UPDATE ns_backpack.servers SET step = new_step WHERE id = me AND step < new_step;
    RETURN FOUND;
END $$;

CREATE FUNCTION ns_backpack.renew(me bigint, new_step bigint, my_name text, seconds float8, known_lapse bigint)
RETURNS bigint LANGUAGE sql SET lock_timeout = '5s' AS $$
    INSERT INTO ns_backpack.servers AS s
    VALUES (me, my_name, clock_timestamp() + make_interval(secs => seconds), new_step, known_lapse + 1)
    ON CONFLICT (id) DO UPDATE
    SET expires_at = excluded.expires_at, lapse = s.lapse + (s.expires_at <= clock_timestamp())::integer
    RETURNING lapse
$$;

CREATE FUNCTION ns_backpack.take(
    me bigint, new_step bigint, ids text[], names text[], recipients text[], asked_for text[]
) RETURNS void LANGUAGE plpgsql SET lock_timeout = '5s' SET enable_seqscan = off AS $$
DECLARE
    holders bigint[];
BEGIN
    IF NOT ns_backpack.begin_step(me, new_step) THEN
        RETURN;
    END IF;
    -- The lock makes a holder that wakes now wait, so that its renewal finds out what it has lost.
    holders := ARRAY(SELECT DISTINCT holder FROM ns_backpack.saves WHERE id = ANY (ids) AND holder <> me);
    PERFORM FROM ns_backpack.servers WHERE id = ANY (holders) AND expires_at <= now() ORDER BY id FOR SHARE;
    holders := ARRAY(SELECT holder FROM unnest(holders) AS holder WHERE NOT ns_backpack.is_running(holder));

    INSERT INTO ns_backpack.saves AS s (id, name, recipient, holder, fence)
    SELECT k.id, k.name, k.recipient, me, new_step
    FROM unnest(ids, names, recipients) AS k (id, name, recipient) ORDER BY k.id COLLATE "C"
    ON CONFLICT (id) DO UPDATE
    SET holder = me, fence = new_step, wanted_by = NULL, name = coalesce(excluded.name, s.name)
    WHERE (s.holder IS NULL OR s.holder = me OR s.holder = ANY (holders))
        AND (s.wanted_by IS NULL OR s.wanted_by = me OR NOT ns_backpack.is_running(s.wanted_by));

    UPDATE ns_backpack.saves SET wanted_by = me
    WHERE id = ANY (asked_for) AND holder <> me AND NOT ns_backpack.is_running(wanted_by);
    PERFORM ns_backpack.tell(holder, concat_ws(' ', 'wanted', id, fence))
    FROM ns_backpack.saves WHERE id = ANY (asked_for) AND holder <> me AND wanted_by = me;
END $$;

-- Gives the keys that are no longer this server's. If there is any, it writes nothing.
CREATE FUNCTION ns_backpack.commit_saves(
    me bigint, new_step bigint, ids text[], recipients text[], fences bigint[], revisions bigint[], texts text[],
    key_ids text[], keys text[], events text[], items text[], uids bigint[], amounts bigint[],
    other_keys text[], players text[], actions text[]
) RETURNS text[] LANGUAGE plpgsql
SET lock_timeout = '5s' SET enable_seqscan = off SET plan_cache_mode = force_generic_plan AS $$
DECLARE
    last_step bigint;
    my_name text;
    refused text[];
BEGIN
    SELECT step, name INTO last_step, my_name FROM ns_backpack.servers WHERE id = me FOR UPDATE;
    IF NOT FOUND THEN
        RETURN ids;
    ELSIF last_step >= new_step THEN
        RETURN '{}';
    END IF;

    refused := ARRAY(
        SELECT w.id FROM unnest(ids, fences, revisions) AS w (id, fence, revision)
        LEFT JOIN (
            SELECT id, holder, fence, revision FROM ns_backpack.saves WHERE id = ANY (ids) ORDER BY id FOR UPDATE
        ) AS s ON s.id = w.id
        WHERE CASE
            WHEN w.fence IS NULL THEN s.id IS NOT NULL
            ELSE (s.holder, s.fence, s.revision) IS DISTINCT FROM (me, w.fence, w.revision)
        END
    );
    IF cardinality(refused) > 0 THEN
        RETURN refused;
    END IF;

    UPDATE ns_backpack.servers SET step = new_step WHERE id = me;
    INSERT INTO ns_backpack.saves AS s (id, recipient, text, revision, holder, fence)
    SELECT w.id, w.recipient, w.text, 1, me, new_step FROM unnest(ids, recipients, texts) AS w (id, recipient, text)
    ON CONFLICT (id) DO UPDATE SET text = excluded.text, revision = s.revision + 1;
    IF cardinality(key_ids) > 0 THEN
        INSERT INTO ns_backpack.ledger (server, key_id, key, event, item, uid, units, other_key, player, action)
        SELECT my_name, * FROM unnest(key_ids, keys, events, items, uids, amounts, other_keys, players, actions);
    END IF;
    RETURN '{}';
END $$;

CREATE FUNCTION ns_backpack.release(me bigint, new_step bigint, ids text[]) RETURNS void
LANGUAGE plpgsql SET lock_timeout = '5s' SET enable_seqscan = off AS $$
BEGIN
    IF NOT ns_backpack.begin_step(me, new_step) THEN
        RETURN;
    END IF;
    ids := ARRAY(
        SELECT id FROM ns_backpack.saves WHERE id = ANY (ids) AND me IN (holder, wanted_by) ORDER BY id FOR UPDATE
    );
    DELETE FROM ns_backpack.saves
    WHERE id = ANY (ids) AND text IS NULL AND coalesce(holder, me) = me AND coalesce(wanted_by, me) = me;
    UPDATE ns_backpack.saves SET holder = nullif(holder, me), wanted_by = nullif(wanted_by, me) WHERE id = ANY (ids);

    PERFORM ns_backpack.tell(wanted_by, 'freed ' || id)
    FROM ns_backpack.saves WHERE id = ANY (ids) AND holder IS NULL AND wanted_by IS NOT NULL;
    PERFORM ns_backpack.tell(addressee.holder, 'letter ' || letter.id)
    FROM ns_backpack.saves AS letter JOIN ns_backpack.saves AS addressee ON addressee.id = letter.recipient
    WHERE letter.id = ANY (ids) AND addressee.holder <> me;
END $$;
