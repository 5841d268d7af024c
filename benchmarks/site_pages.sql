-- Gives every table of every round one finished set, with made-up results.

CREATE TEMPORARY TABLE played ON COMMIT DROP AS
SELECT nextval('matches_matchset_id_seq') AS id, r.id AS round_id, n - 1 AS number, bots
FROM seasons_round r, jsonb_array_elements(r.tables) WITH ORDINALITY t (bots, n);

INSERT INTO matches_matchset (id, stored_rules, stored_limits, kind, visibility, seed, replays, logs, created_at, finished_at)
SELECT played.id, stored_rules, stored_limits, 'season', visibility, seed, replays, '', at, at
FROM played, (SELECT now() - interval '1 day') t (at), matches_matchset first WHERE first.id = 1;

INSERT INTO seasons_fixture (set_id, round_id, "table", number) SELECT id, round_id, number, 1 FROM played;

INSERT INTO matches_match (set_id, number) SELECT id, n FROM played, generate_series(0, 3) n;

INSERT INTO matches_seat (match_id, number, bot_id, version_id, total, place, fault, counted_total, counted_place)
SELECT m.id, seat, bot, bot, total, 1 + seat, '', total, 1 + seat
FROM played JOIN matches_match m ON m.set_id = played.id, generate_series(0, 3) seat,
    LATERAL (SELECT (bots ->> ((seat + m.number) % 4))::int) b (bot),
    LATERAL (SELECT abs(hashint4(bot + m.id::int) % 150)) t (total);

-- Fifty finished tables for each person, all against bot 100. Thirty of them are the organiser's.

INSERT INTO tables_table (id, status, link_key, invitation, opened_by, opened_from, needs, worker, stored_rules, stored_limits)
SELECT n, 'finished', n, n, '', '', '', '', stored_rules, stored_limits
FROM generate_series(1, 50 * (SELECT count(*) FROM accounts_user)) n, matches_matchset first WHERE first.id = 1;

INSERT INTO tables_sitter (table_id, seat, kind, name, absence, key, guest, user_id, total, place)
SELECT id, 0, 'person', 'A person', '', '', '', CASE WHEN id <= 30 THEN 100 ELSE 101 + id % 99 END, id % 150, 1 FROM tables_table;

INSERT INTO tables_sitter (table_id, seat, kind, name, absence, key, guest, bot_id, version_id, total, place)
SELECT id, seat, 'program', 'A bot', '', '', '', 100, 100, 75, 1 + seat FROM tables_table, generate_series(1, 3) seat;
