-- Fills a migrated PostgreSQL site with :bots bots and :sets finished ladder sets.
-- The rows have real shapes and made-up results. All sets share the replays of set 1.

INSERT INTO accounts_team (id, name, key, invitation, is_house, suspended, created_at)
SELECT 100 + n, 'team ' || n, 'team ' || n, 'code' || n, false, false, now() FROM generate_series(0, :bots - 1) n;

INSERT INTO bots_bot (id, team_id, name, key, status, active_version_id, voided, created_at)
SELECT 100 + n, 100 + n, 'bot ' || n, 'bot ' || n, 'active', 100 + n, false, now() FROM generate_series(0, :bots - 1) n;

INSERT INTO bots_version (id, bot_id, number, file, file_name, size, language, held, status, message, tried_under, created_at)
SELECT 100 + n, 100 + n, 1, '', 'bot.py', 1, 'python', false, 'passed', '', '{"namespaces": true}', now() FROM generate_series(0, :bots - 1) n;

INSERT INTO matches_matchset (id, stored_rules, stored_limits, kind, visibility, rated, seed, replays, logs, logs_size,
    logs_expired, created_at, started_at, finished_at)
SELECT 100 + n, stored_rules, stored_limits, kind, visibility, true, seed, replays, '', 0,
    false, at, at, at
FROM matches_matchset, generate_series(0, :sets - 1) n, LATERAL (SELECT now() - (:sets - n) * interval '10 seconds') t (at)
WHERE id = 1;

INSERT INTO ladder_ladderset (set_id, ladder_id, "order") SELECT 100 + n, 1, 100 + n FROM generate_series(0, :sets - 1) n;
UPDATE ladder_ladder SET counted = 100 + :sets;

-- One bot from each quarter of the field, so that the four always differ.
INSERT INTO matches_entrant (set_id, position, bot_id, version_id, counted_total, faults, calls, calls_made, log_erased)
SELECT 100 + n, position, bot, bot, (random() * 600)::int, 0, 20, 17, false
FROM generate_series(0, :sets - 1) n, generate_series(0, 3) position,
    LATERAL (SELECT 100 + position * (:bots / 4) + abs(hashint4(4 * n + position) % (:bots / 4))) t (bot)
ORDER BY n, position;

INSERT INTO matches_match (id, set_id, number) SELECT 100 + n, 100 + n / 4, n % 4 FROM generate_series(0, 4 * :sets - 1) n;

INSERT INTO matches_seat (match_id, number, bot_id, version_id, total, place, fault,
    counted_total, counted_place, disqualified)
SELECT m.id, (e.position - m.number + 4) % 4, e.bot_id, e.version_id, e.counted_total / 4, 1 + e.position, '',
    e.counted_total / 4, 1 + e.position, false
FROM matches_match m JOIN matches_entrant e USING (set_id) WHERE m.id >= 100 ORDER BY m.id;

INSERT INTO ladder_pastrating (ladder_id, bot_id, version_id, mu, sigma, sets)
SELECT 1, bot_id, version_id, 20 + 10 * random(), 1, row_number() OVER (PARTITION BY bot_id ORDER BY set_id)
FROM matches_entrant WHERE set_id >= 100 ORDER BY set_id;

INSERT INTO ladder_standing (ladder_id, bot_id, version_id, mu, sigma, sets, faulted_sets, newest, gap_errors)
SELECT 1, bot_id, version_id, 20 + 10 * random(), 1, max(sets), 0, true, '[]'
FROM ladder_pastrating WHERE bot_id >= 100 GROUP BY bot_id, version_id;

SELECT setval('matches_matchset_id_seq', 100 + :sets), setval('matches_match_id_seq', 100 + 4 * :sets);
