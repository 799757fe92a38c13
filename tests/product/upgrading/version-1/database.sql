-- A database that version 0.1.0 made from the pages beside it, as `sqlite3 .dump` gives it.
PRAGMA application_id = 1213353815;
PRAGMA user_version = 1;
PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE sites (
    name         TEXT PRIMARY KEY,
    timezone     TEXT NOT NULL,
    priority     INTEGER NOT NULL DEFAULT 0,
    -- The last accepted or unchanged crawl. It confirms every listed sighting of the site.
    confirmed_at TEXT,
    -- The last crawl, which an imported site does not have: unchanged, accepted, re-learned, held
    -- or failed, and why.
    crawled_at   TEXT,
    verdict      TEXT,
    reason       TEXT,
    -- ok, quiet, rules-broken, held or failing, and since when.
    health       TEXT,
    health_since TEXT,
    -- How many crawls in a row have failed.
    failures     INTEGER NOT NULL DEFAULT 0,
    -- Counts the writes that matter to a crawl, so that two processes cannot undo each other's.
    revision     INTEGER NOT NULL DEFAULT 0,
    -- What lets the next crawl stop early, as JSON.
    memory       TEXT
) STRICT;
INSERT INTO sites VALUES('kaikan','Asia/Tokyo',0,'2032-05-06T15:00:00Z','2032-05-06T15:00:00Z','unchanged',NULL,'ok','2032-04-30T15:00:00Z',0,1,'{"pages":[{"key":2784635787478636687,"version":{"validators":"26a5037ebd81188f\n\nSat, 02 Jan 2027 17:07:38 GMT","bytes":6646861900281096233,"digest":6646861900281096233,"settings":17065104395751589736,"reread_at":null},"doubt":null,"look":{"title":"催し物｜いけがき文化会館","text_bytes":253,"opening":5713242553495514445,"closing":8529942710374209238,"entries":4,"other_dates":0,"posts":0,"cut_off":false,"has_end":true},"next":[],"content":11994527221331514093,"rules_broken":false,"warnings":[]}],"settled":true,"settings":17065104395751589736,"examples":9444422325801888874,"listed":4,"last_day":"2032-05-29","grew_at":"2032-04-30T15:00:00Z","ground":null,"retry_at":null,"details_due_at":null,"rolled_back":false,"warnings":[],"watch":[]}');
INSERT INTO sites VALUES('guide','UTC',0,'2032-05-07T00:00:00Z','2032-05-07T00:00:00Z','unchanged',NULL,'ok','2032-05-01T00:00:00Z',0,1,'{"pages":[{"key":-4673170355199648514,"version":{"validators":"bf2590524b705cfe\n\nSat, 02 Jan 2027 17:07:38 GMT","bytes":3301015537943822898,"digest":null,"settings":708544791217083806,"reread_at":null},"doubt":null,"look":null,"next":[],"content":14151492874867664170,"rules_broken":false,"warnings":[]}],"settled":true,"settings":708544791217083806,"examples":9444422325801888874,"listed":4,"last_day":"2032-05-27","grew_at":"2032-05-01T00:00:00Z","ground":null,"retry_at":null,"details_due_at":null,"rolled_back":false,"warnings":[],"watch":[]}');
INSERT INTO sites VALUES('reserve','UTC',0,'2032-05-07T00:00:00Z','2032-05-07T00:00:00Z','unchanged',NULL,'ok','2032-05-01T00:00:00Z',0,3,'{"pages":[{"key":8518932186328014311,"version":{"validators":null,"bytes":9359099039876127721,"digest":9359099039876127721,"settings":4855412944670212874,"reread_at":null},"doubt":null,"look":{"title":"Diary - Fenside Reserve","text_bytes":346,"opening":6651244220326589651,"closing":15602894752370020385,"entries":5,"other_dates":0,"posts":0,"cut_off":false,"has_end":true},"next":[],"content":9999612066511030471,"rules_broken":false,"warnings":[]}],"settled":true,"settings":4855412944670212874,"examples":9444422325801888874,"listed":5,"last_day":"2032-05-25","grew_at":"2032-05-01T00:00:00Z","ground":null,"retry_at":null,"details_due_at":null,"rolled_back":false,"warnings":[],"watch":[]}');
INSERT INTO sites VALUES('tips','UTC',0,'2032-05-07T00:00:00Z',NULL,NULL,NULL,NULL,NULL,0,0,NULL);
CREATE TABLE sightings (
    id            INTEGER PRIMARY KEY AUTOINCREMENT,
    event_id      INTEGER,
    site          TEXT NOT NULL REFERENCES sites (name),
    -- Not unique: a source may give a past occurrence's key to a later one.
    source_id     TEXT NOT NULL,
    title         TEXT NOT NULL,
    starts_at     TEXT NOT NULL,
    ends_at       TEXT,
    place         TEXT,
    url           TEXT,
    description   TEXT,
    image         TEXT,
    price         TEXT,
    status        TEXT NOT NULL,
    tags          TEXT, -- a JSON array
    extra         TEXT, -- a JSON object
    listed        INTEGER NOT NULL,
    first_seen_at TEXT NOT NULL,
    -- Set while the sighting is not listed: the last crawl that had it.
    last_seen_at  TEXT,
    -- Set while a future sighting is missing: when it is withdrawn unless it has come back.
    withdraw_at   TEXT
) STRICT;
INSERT INTO sightings VALUES(1,1,'kaikan','a47db30bed0d4e45','初夏の吹奏楽コンサート','2032-05-15T14:00:00+09:00',NULL,'大ホール',NULL,NULL,NULL,NULL,'scheduled',NULL,NULL,1,'2032-04-30T15:00:00Z',NULL,NULL);
INSERT INTO sightings VALUES(2,2,'kaikan','d61e4e8599c891b2','親子陶芸教室','2032-05-16T10:00:00+09:00',NULL,'工房',NULL,NULL,NULL,NULL,'scheduled',NULL,NULL,1,'2032-04-30T15:00:00Z',NULL,NULL);
INSERT INTO sightings VALUES(3,3,'kaikan','c85814dd0f09e7b6','郷土史講演会','2032-05-23T13:00:00+09:00',NULL,'小ホール',NULL,NULL,NULL,NULL,'scheduled',NULL,NULL,1,'2032-04-30T15:00:00Z',NULL,NULL);
INSERT INTO sightings VALUES(4,4,'kaikan','793dba8577cc12db','星空観察会','2032-05-29T19:00:00+09:00',NULL,'屋上',NULL,NULL,NULL,NULL,'scheduled',NULL,NULL,1,'2032-04-30T15:00:00Z',NULL,NULL);
INSERT INTO sightings VALUES(5,5,'guide','g1','Pond Dipping for Families','2032-05-12T18:00:00+00:00',NULL,'Visitor Centre',NULL,NULL,NULL,NULL,'scheduled',NULL,NULL,1,'2032-05-01T00:00:00Z',NULL,NULL);
INSERT INTO sightings VALUES(6,6,'guide','g2','Night Fliers','2032-05-14T18:00:00+00:00',NULL,'Fenside',NULL,NULL,NULL,NULL,'scheduled',NULL,NULL,1,'2032-05-01T00:00:00Z',NULL,NULL);
INSERT INTO sightings VALUES(7,7,'guide','g3','Bats by the River','2032-05-22T18:00:00+00:00',NULL,'North Hide',NULL,NULL,NULL,NULL,'scheduled',NULL,NULL,1,'2032-05-01T00:00:00Z',NULL,NULL);
INSERT INTO sightings VALUES(8,8,'guide','g4','Town Band','2032-05-27T18:00:00+00:00',NULL,'Market Square',NULL,NULL,NULL,NULL,'scheduled',NULL,NULL,1,'2032-05-01T00:00:00Z',NULL,NULL);
INSERT INTO sightings VALUES(9,9,'reserve','f732866db34b0bcb','Dawn Chorus Walk','2032-05-04T18:00:00+00:00',NULL,'North Hide','https://fenside.example/outings/4',NULL,NULL,NULL,'scheduled',NULL,NULL,0,'2032-05-01T00:00:00Z','2032-05-01T00:00:00Z',NULL);
INSERT INTO sightings VALUES(10,5,'reserve','c6ebec2595efeb08','Pond Dipping for Families','2032-05-12T18:00:00+00:00',NULL,'Visitor Centre','https://fenside.example/outings/12',NULL,NULL,NULL,'scheduled',NULL,NULL,1,'2032-05-01T00:00:00Z',NULL,NULL);
INSERT INTO sightings VALUES(11,6,'reserve','cb6324761ecb68f1','Moth Trapping Evening','2032-05-14T18:00:00+00:00',NULL,'Visitor Centre','https://fenside.example/outings/14',NULL,NULL,NULL,'scheduled',NULL,NULL,1,'2032-05-01T00:00:00Z',NULL,NULL);
INSERT INTO sightings VALUES(12,11,'reserve','401c49ee98a3dbaf','Scything for Beginners','2032-05-17T18:00:00+00:00',NULL,'Long Meadow','https://fenside.example/outings/17',NULL,NULL,NULL,'withdrawn',NULL,NULL,0,'2032-05-01T00:00:00Z','2032-05-01T00:00:00Z',NULL);
INSERT INTO sightings VALUES(13,12,'reserve','46f90883d7452f75','Orchid Count','2032-05-19T19:00:00+00:00',NULL,'Long Meadow','https://fenside.example/outings/19',NULL,NULL,NULL,'scheduled',NULL,NULL,1,'2032-05-01T00:00:00Z',NULL,NULL);
INSERT INTO sightings VALUES(14,15,'reserve','f8c250aa0b29d803','Bats by the River','2032-05-22T18:00:00+00:00',NULL,'North Hide','https://fenside.example/outings/22',NULL,NULL,NULL,'scheduled',NULL,NULL,1,'2032-05-01T00:00:00Z',NULL,NULL);
INSERT INTO sightings VALUES(15,13,'reserve','80ac768a2be3b4c9','Members'' Supper','2032-05-25T18:00:00+00:00',NULL,'Visitor Centre','https://fenside.example/outings/25',NULL,NULL,NULL,'scheduled',NULL,NULL,1,'2032-05-01T00:00:00Z',NULL,NULL);
INSERT INTO sightings VALUES(16,12,'tips','t1','Orchid Count','2032-05-19T19:00:00+00:00',NULL,'Long Meadow',NULL,NULL,NULL,NULL,'scheduled',NULL,NULL,1,'2032-05-07T00:00:00Z',NULL,NULL);
INSERT INTO sightings VALUES(17,14,'tips','t2','Plant Swap','2032-05-30',NULL,'Allotments',NULL,NULL,NULL,NULL,'scheduled','["gardens"]',NULL,1,'2032-05-07T00:00:00Z',NULL,NULL);
CREATE TABLE pages (
    site    TEXT NOT NULL,
    page    INTEGER NOT NULL, -- a hash of the address, which may hold a secret
    -- Where a site may have several pages: for when this one is unchanged or fails.
    records TEXT,
    -- Its records' texts, by which a mere rewording is known without reading the page.
    wording TEXT,
    PRIMARY KEY (site, page)
) STRICT;
INSERT INTO pages VALUES('kaikan',2784635787478636687,'[{"source_id":null,"title":"初夏の吹奏楽コンサート","starts_at":"2032-05-15T14:00:00+09:00","ends_at":null,"place":"大ホール","url":null,"description":null,"image":null,"price":null,"status":"scheduled","note":null,"links":[],"tags":[],"extra":{}},{"source_id":null,"title":"親子陶芸教室","starts_at":"2032-05-16T10:00:00+09:00","ends_at":null,"place":"工房","url":null,"description":null,"image":null,"price":null,"status":"scheduled","note":null,"links":[],"tags":[],"extra":{}},{"source_id":null,"title":"郷土史講演会","starts_at":"2032-05-23T13:00:00+09:00","ends_at":null,"place":"小ホール","url":null,"description":null,"image":null,"price":null,"status":"scheduled","note":null,"links":[],"tags":[],"extra":{}},{"source_id":null,"title":"星空観察会","starts_at":"2032-05-29T19:00:00+09:00","ends_at":null,"place":"屋上","url":null,"description":null,"image":null,"price":null,"status":"scheduled","note":null,"links":[],"tags":[],"extra":{}}]','{"form":{"charset":"UTF-8","print":4618958630897411689,"gaps":[127,21,9,65,71,65,71]},"context":838658522162039885,"language":"ja","texts":"催し物日時初夏の吹奏楽コンサート親子陶芸教室郷土史講演会星空観察会","roles":["o","o","t","t","t","t"],"blanks":[0,1,0,2,3,4,5]}');
INSERT INTO pages VALUES('guide',-4673170355199648514,'[{"source_id":"g1","title":"Pond Dipping for Families","starts_at":"2032-05-12T18:00:00+00:00","ends_at":null,"place":"Visitor Centre","url":null,"description":null,"image":null,"price":null,"status":"scheduled","note":null,"links":[],"tags":[],"extra":{}},{"source_id":"g2","title":"Night Fliers","starts_at":"2032-05-14T18:00:00+00:00","ends_at":null,"place":"Fenside","url":null,"description":null,"image":null,"price":null,"status":"scheduled","note":null,"links":[],"tags":[],"extra":{}},{"source_id":"g3","title":"Bats by the River","starts_at":"2032-05-22T18:00:00+00:00","ends_at":null,"place":"North Hide","url":null,"description":null,"image":null,"price":null,"status":"scheduled","note":null,"links":[],"tags":[],"extra":{}},{"source_id":"g4","title":"Town Band","starts_at":"2032-05-27T18:00:00+00:00","ends_at":null,"place":"Market Square","url":null,"description":null,"image":null,"price":null,"status":"scheduled","note":null,"links":[],"tags":[],"extra":{}}]',NULL);
INSERT INTO pages VALUES('reserve',8518932186328014311,'[{"source_id":null,"title":"Pond Dipping for Families","starts_at":"2032-05-12T18:00:00+00:00","ends_at":null,"place":"Visitor Centre","url":"https://fenside.example/outings/12","description":null,"image":null,"price":null,"status":"scheduled","note":null,"links":[],"tags":[],"extra":{}},{"source_id":null,"title":"Moth Trapping Evening","starts_at":"2032-05-14T18:00:00+00:00","ends_at":null,"place":"Visitor Centre","url":"https://fenside.example/outings/14","description":null,"image":null,"price":null,"status":"scheduled","note":null,"links":[],"tags":[],"extra":{}},{"source_id":null,"title":"Orchid Count","starts_at":"2032-05-19T19:00:00+00:00","ends_at":null,"place":"Long Meadow","url":"https://fenside.example/outings/19","description":null,"image":null,"price":null,"status":"scheduled","note":null,"links":[],"tags":[],"extra":{}},{"source_id":null,"title":"Bats by the River","starts_at":"2032-05-22T18:00:00+00:00","ends_at":null,"place":"North Hide","url":"https://fenside.example/outings/22","description":null,"image":null,"price":null,"status":"scheduled","note":null,"links":[],"tags":[],"extra":{}},{"source_id":null,"title":"Members'' Supper","starts_at":"2032-05-25T18:00:00+00:00","ends_at":null,"place":"Visitor Centre","url":"https://fenside.example/outings/25","description":null,"image":null,"price":null,"status":"scheduled","note":null,"links":[],"tags":[],"extra":{}}]','{"form":{"charset":"UTF-8","print":7247016773162079738,"gaps":[106,22,14,84,166,166,163,162,115]},"context":6575206755719612709,"language":"en","texts":"Fenside ReserveVisitDiaryPond Dipping for FamiliesMoth Trapping EveningOrchid CountBats by the RiverMembers'' SupperA registered charity","roles":["o","o","o","t","t","t","t","t","o"],"blanks":[0,1,2,3,4,5,6,7,8]}');
CREATE TABLE patterns (
    site       TEXT NOT NULL,
    version    INTEGER NOT NULL,
    address    INTEGER NOT NULL, -- the place of the `url` in the site's file, from 0
    learned_at TEXT NOT NULL,
    reason     TEXT NOT NULL,
    template   TEXT NOT NULL,
    page       BLOB NOT NULL, -- what it was learned from, in gzip
    PRIMARY KEY (site, version)
) STRICT;
INSERT INTO patterns VALUES('kaikan',1,0,'2032-04-30T15:00:00Z','first learned','{"lists":[{"key":6034784443421267361,"series":[{"key":16681860916136451397,"was_alone":false,"repeated":true,"was_taught":false}],"pattern":{"hedgerow_pattern":1,"options":{"method":"extended","scoring":"C","repeats":false,"split_labels":true,"all_variable":true},"variables":3,"items":[[0,"once",{"element":{"name":"tr"}}],[1,"once",{"element":{"name":"td"}}],[2,"once",{"text":{"variable":1,"seen":"2032年5月15日 14:00","frame":{},"looks":[16262,16262]}}],[1,"once",{"element":{"name":"td"}}],[2,"once",{"text":{"variable":2,"seen":"初夏の吹奏楽コンサート","frame":{},"looks":[386,386]}}],[1,"once",{"element":{"name":"td"}}],[2,"once",{"text":{"variable":3,"seen":"大ホール","frame":{},"looks":[258,258]}}]]},"first_specificity":7,"own_fit":1.0,"date":1,"title":[2,0],"place":[3,0]}]}',X'1f8b08000000000004ffb2514cc94f2ea92c4855c828c9cdb1b301910a398979e9b64a59894a763619a989297636b9a925890ac9198945c5a925b64aa52569ba164a763625992539a9764f9bd63c6e9cfebc73e5fbbd731e37b63c6e9cf8b8b1e77163efb369ed4f7ba63dd933ebe5921536fa10b536fa10f392f2532aed6c320c119a6df4330cedb86c4a12937252ed6c4a8aec6c4a32ec9e4d5ffa6c66938d7e4906980bb7092ef264cfaca70bb640b8fa25452003403a53ec8c0c8c8d9eeedc62fa6c4e87a1e9b3e94b150c4dac0c0c6cf44b52ec6c4a52ec9e76cc7dbaa4ff71e3baa713763e5ddaff6ce9dec74d9b1f376f7edcb4f571f39ec7cd1d08954b963f6e9e0d165c0d11c4690f6066607b0c90ed79b16cd5d3b5135ecedcf6a26bc7b3a9339fae5b023103e484ed4b9f75ec8770711969640c36d218d9c897cddb9fce99ffb47fd38b35b39fed99f264cf2c8819202337f413e956234bb0c196c8063f9b31fff9ca5d2f966d7eba7e3e8aa91bbb9fece882580271a83e3496f421d1a80f4a33765c007db0a4a14a020000');
INSERT INTO patterns VALUES('reserve',1,0,'2032-05-01T00:00:00Z','first learned','{"lists":[{"key":16200440639364904888,"series":[{"key":9593014491303565831,"was_alone":false,"repeated":true,"was_taught":false}],"pattern":{"hedgerow_pattern":1,"options":{"method":"extended","scoring":"C","repeats":false,"split_labels":true,"all_variable":true},"variables":6,"items":[[0,"once",{"element":{"name":"div","class":"outing"}}],[1,"once",{"element":{"name":"h2"}}],[2,"once",{"element":{"name":"a","attributes":[{"name":"href","variable":1}]}}],[3,"once",{"text":{"variable":2,"seen":"Dawn Chorus Walk","frame":{},"looks":[257,385]}}],[1,"once",{"element":{"name":"p","class":"when"}}],[2,"once",{"text":{"variable":3,"seen":"4 May 2032, 6pm","frame":{"unit":"pm"},"value":4,"looks":[15745,15745]}}],[1,"once",{"element":{"name":"p","class":"where"}}],[2,"once",{"text":{"variable":5,"seen":"Location: North Hide","frame":{"label":"Location: "},"value":6,"looks":[389,389]}}]]},"first_specificity":8,"own_fit":1.0,"date":3,"title":[2,0],"place":[5,0]}]}',X'1f8b08000000000004ffb2514cc94f2ea92c4855c828c9cdb1b301910a398979e9b64aa9794a763619a98929763625992539a9762e998945950aba0a6ea979c59929a90a41a9c5a94565a936fa10691b7d88e2a4fc944a3b2e9bbcc4323b9b44858ca2d4345b257d253b0c5d89760a08f9b2cce2cc1225bb301065a39f6867a30fd69f6108b1d5463fc3d0cea63835b924333fcf8ecb2625b34c213927b1b8d85629bfb424332f1de45423847d19252505c556fafa6910a7eaa55624e616e4a4ea431417eb9b28d9b92496e7293867e41795162b8427e664436ccd30b2b32980195d9e010a031305dfc44a05230363231d05b3825c1bfd02542545a94a763ef9c98920a75929f8e5179564287864a6a48215eaa7649651c1bd86464a7601f979290a2e9905059979e90a69f9450a6e89b9993999a9c5385d6e684492d3c1819f5fa4e09c9a5752445de79b28d9f9e697642884142542dcef5a969a9799978edbe9a4853a0d9d6eae64179c5c5992010b75a7d4f4ccbcbcd4223cc16e4e52b0fbe4e7a52bf8a626a6e4975335c9582ad9f917256764a62838e797e695e00e6acbc1e05c2323253ba7c4926285a44a85928c5485a0ccb2d4229c6e36222d65d32653026664aa64e79b9a9b945a54acae105c5a5080cfc1a6240532eef4ac0f2b046dd2f2f34b528bec1c158a52d3338b4b528b5253149233128b324b2a6df4a19236fae0d2d8461f54aedb7101006c95f75eee050000');
CREATE TABLE crawls (
    site       TEXT NOT NULL,
    revision   INTEGER NOT NULL,
    crawled_at TEXT NOT NULL,
    verdict    TEXT NOT NULL,
    reason     TEXT,
    listed     INTEGER NOT NULL,
    added      INTEGER NOT NULL,
    changed    INTEGER NOT NULL,
    missing    INTEGER NOT NULL,
    withdrawn  INTEGER NOT NULL,
    PRIMARY KEY (site, revision)
) STRICT, WITHOUT ROWID;
INSERT INTO crawls VALUES('guide',1,'2032-05-01T00:00:00Z','accepted',NULL,4,4,0,0,0);
INSERT INTO crawls VALUES('kaikan',1,'2032-04-30T15:00:00Z','accepted',NULL,4,4,0,0,0);
INSERT INTO crawls VALUES('reserve',1,'2032-05-01T00:00:00Z','accepted',NULL,7,7,0,0,0);
INSERT INTO crawls VALUES('reserve',2,'2032-05-06T00:00:00Z','accepted',NULL,5,0,1,2,0);
INSERT INTO crawls VALUES('reserve',3,'2032-05-07T00:00:00Z','unchanged',NULL,5,0,0,0,1);
CREATE TABLE alerts (
    id   INTEGER PRIMARY KEY AUTOINCREMENT,
    site TEXT NOT NULL,
    body TEXT NOT NULL
) STRICT;
CREATE TABLE details (
    site   TEXT NOT NULL,
    page   INTEGER NOT NULL, -- a hash of the address
    detail TEXT NOT NULL,    -- JSON
    PRIMARY KEY (site, page)
) STRICT;
CREATE TABLE detail_patterns (
    site     TEXT PRIMARY KEY,
    template TEXT NOT NULL -- JSON
) STRICT;
CREATE TABLE events (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    title       TEXT NOT NULL,
    starts_at   TEXT NOT NULL,
    ends_at     TEXT,
    place       TEXT,
    url         TEXT,
    description TEXT,
    image       TEXT,
    price       TEXT,
    status      TEXT NOT NULL,
    tags        TEXT, -- a JSON array
    timezone    TEXT NOT NULL,
    -- The first and last local day, and the start in Unix seconds for sorting across zones.
    first_day   TEXT NOT NULL,
    last_day    TEXT NOT NULL,
    starts_unix INTEGER NOT NULL,
    sequence    INTEGER NOT NULL DEFAULT 0,
    created_at  TEXT NOT NULL,
    updated_at  TEXT NOT NULL
) STRICT;
INSERT INTO events VALUES(1,'初夏の吹奏楽コンサート','2032-05-15T14:00:00+09:00',NULL,'大ホール',NULL,NULL,NULL,NULL,'scheduled',NULL,'Asia/Tokyo','2032-05-15','2032-05-15',1968210000,0,'2032-05-01T00:00:00Z','2032-05-01T00:00:00Z');
INSERT INTO events VALUES(2,'親子陶芸教室','2032-05-16T10:00:00+09:00',NULL,'工房',NULL,NULL,NULL,NULL,'scheduled',NULL,'Asia/Tokyo','2032-05-16','2032-05-16',1968282000,0,'2032-05-01T00:00:00Z','2032-05-01T00:00:00Z');
INSERT INTO events VALUES(3,'郷土史講演会','2032-05-23T13:00:00+09:00',NULL,'小ホール',NULL,NULL,NULL,NULL,'scheduled',NULL,'Asia/Tokyo','2032-05-23','2032-05-23',1968897600,0,'2032-05-01T00:00:00Z','2032-05-01T00:00:00Z');
INSERT INTO events VALUES(4,'星空観察会','2032-05-29T19:00:00+09:00',NULL,'屋上',NULL,NULL,NULL,NULL,'scheduled',NULL,'Asia/Tokyo','2032-05-29','2032-05-29',1969437600,0,'2032-05-01T00:00:00Z','2032-05-01T00:00:00Z');
INSERT INTO events VALUES(5,'Pond Dipping for Families','2032-05-12T18:00:00+00:00',NULL,'Visitor Centre','https://fenside.example/outings/12',NULL,NULL,NULL,'scheduled',NULL,'UTC','2032-05-12','2032-05-12',1967997600,0,'2032-05-01T00:00:00Z','2032-05-01T00:00:00Z');
INSERT INTO events VALUES(6,'Moth Trapping Evening','2032-05-14T18:00:00+00:00',NULL,'Visitor Centre','https://fenside.example/outings/14',NULL,NULL,NULL,'scheduled',NULL,'UTC','2032-05-14','2032-05-14',1968170400,1,'2032-05-01T00:00:00Z','2032-05-07T00:00:00Z');
INSERT INTO events VALUES(7,'Bats by the River','2032-05-22T18:00:00+00:00',NULL,'North Hide',NULL,NULL,NULL,NULL,'scheduled',NULL,'UTC','2032-05-22','2032-05-22',1968861600,1,'2032-05-01T00:00:00Z','2032-05-07T00:00:00Z');
INSERT INTO events VALUES(8,'Town Band','2032-05-27T18:00:00+00:00',NULL,'Market Square',NULL,NULL,NULL,NULL,'scheduled',NULL,'UTC','2032-05-27','2032-05-27',1969293600,0,'2032-05-01T00:00:00Z','2032-05-01T00:00:00Z');
INSERT INTO events VALUES(9,'Dawn Chorus Walk','2032-05-04T18:00:00+00:00',NULL,'North Hide','https://fenside.example/outings/4',NULL,NULL,NULL,'scheduled',NULL,'UTC','2032-05-04','2032-05-04',1967306400,0,'2032-05-01T00:00:00Z','2032-05-01T00:00:00Z');
INSERT INTO events VALUES(11,'Scything for Beginners','2032-05-17T18:00:00+00:00',NULL,'Long Meadow','https://fenside.example/outings/17',NULL,NULL,NULL,'withdrawn',NULL,'UTC','2032-05-17','2032-05-17',1968429600,1,'2032-05-01T00:00:00Z','2032-05-07T00:00:00Z');
INSERT INTO events VALUES(12,'Orchid Count','2032-05-19T19:00:00+00:00',NULL,'Long Meadow','https://fenside.example/outings/19',NULL,NULL,NULL,'scheduled',NULL,'UTC','2032-05-19','2032-05-19',1968606000,1,'2032-05-01T00:00:00Z','2032-05-06T00:00:00Z');
INSERT INTO events VALUES(14,'Plant Swap','2032-05-30',NULL,'Allotments',NULL,NULL,NULL,NULL,'scheduled','["gardens"]','UTC','2032-05-30','2032-05-30',1969488000,0,'2032-05-07T00:00:00Z','2032-05-07T00:00:00Z');
INSERT INTO events VALUES(15,'Bats by the River','2032-05-22T18:00:00+00:00',NULL,'North Hide','https://fenside.example/outings/22',NULL,NULL,NULL,'scheduled',NULL,'UTC','2032-05-22','2032-05-22',1968861600,0,'2032-05-07T00:00:00Z','2032-05-07T00:00:00Z');
CREATE TABLE event_changes (
    id         INTEGER PRIMARY KEY,
    event_id   INTEGER NOT NULL,
    changed_at TEXT NOT NULL,
    field      TEXT NOT NULL,
    old_value  TEXT,
    new_value  TEXT
) STRICT;
INSERT INTO event_changes VALUES(1,12,'2032-05-06T00:00:00Z','starts_at','2032-05-19T18:00:00+00:00','2032-05-19T19:00:00+00:00');
INSERT INTO event_changes VALUES(2,11,'2032-05-07T00:00:00Z','status','scheduled','withdrawn');
INSERT INTO event_changes VALUES(3,13,'2032-05-07T00:00:00Z','hidden',NULL,'yes');
INSERT INTO event_changes VALUES(4,6,'2032-05-07T00:00:00Z','title','Night Fliers','Moth Trapping Evening');
INSERT INTO event_changes VALUES(5,6,'2032-05-07T00:00:00Z','place','Fenside','Visitor Centre');
INSERT INTO event_changes VALUES(6,6,'2032-05-07T00:00:00Z','url',NULL,'https://fenside.example/outings/14');
INSERT INTO event_changes VALUES(7,6,'2032-05-07T00:00:00Z','merged','10',NULL);
INSERT INTO event_changes VALUES(8,7,'2032-05-07T00:00:00Z','url','https://fenside.example/outings/22',NULL);
INSERT INTO event_changes VALUES(9,15,'2032-05-07T00:00:00Z','split','7',NULL);
CREATE TABLE event_redirects (
    id          INTEGER PRIMARY KEY,
    event_id    INTEGER NOT NULL,
    sighting_id INTEGER NOT NULL
) STRICT;
INSERT INTO event_redirects VALUES(10,6,11);
CREATE TABLE merge_decisions (
    sighting_id INTEGER PRIMARY KEY,
    -- Sightings with the same number are one event.
    together    INTEGER,
    -- A JSON array of the sightings that are another event.
    apart       TEXT NOT NULL,
    -- An event with a hidden sighting keeps its id, but has no row in `events`.
    hidden      INTEGER NOT NULL
) STRICT;
INSERT INTO merge_decisions VALUES(6,1,'[]',0);
INSERT INTO merge_decisions VALUES(7,NULL,'[14]',0);
INSERT INTO merge_decisions VALUES(11,1,'[]',0);
INSERT INTO merge_decisions VALUES(14,NULL,'[7]',0);
INSERT INTO merge_decisions VALUES(15,NULL,'[]',1);
CREATE TABLE merge_rules (fingerprint INTEGER NOT NULL) STRICT;
INSERT INTO merge_rules VALUES(1);
CREATE TABLE merge_accounts (
    -- Filed under `id` as a key, so that new accounts can go at the end of the table.
    slot        INTEGER PRIMARY KEY,
    id          INTEGER NOT NULL,
    -- Negative for a group, 0 for an account that is alone, and null during a rebuild.
    group_id    INTEGER,
    -- It matches every other account of its group, so those pairs need no weighing again.
    matches_all INTEGER NOT NULL,
    members     BLOB NOT NULL, -- a site's hash, a sighting and an event for each
    keys        BLOB NOT NULL
) STRICT;
INSERT INTO merge_accounts VALUES(1,6189995385008537378,0,1,X'54fa62e2a28ddc4a09000000000000000900000000000000',X'8ad8f9e5555ee7550abc37dc986de755ba4536d1016fe755786679ea026fe7559fb0ecbb036fe755cc68f2cf036fe75532575fdc036fe755');
INSERT INTO merge_accounts VALUES(2,6190565799628842484,-6190565799628842485,1,X'54fa62e2a28ddc4a0a000000000000000500000000000000',X'88252805ae54e955a138ca41ae54e955ec44a2c4ae54e955e69629dbaf54e955545c54ad0c6be9556485b62d8579e955d4694bb7df7de955');
INSERT INTO merge_accounts VALUES(3,6190569834457272864,-6190565799628842485,1,X'b3ded43571e6426005000000000000000500000000000000',X'88252805ae54e955a138ca41ae54e955ec44a2c4ae54e955e69629dbaf54e955545c54ad0c6be9556485b62d8579e955d4694bb7df7de955');
INSERT INTO merge_accounts VALUES(6,6190802560679164788,0,1,X'c92fb7466e6e503801000000000000000100000000000000',X'14193a986129ea55357d7f9f6129ea5516340e446329ea556a8bc7c86329ea55e4bb77cac838ea55');
INSERT INTO merge_accounts VALUES(7,6190874309577389708,0,1,X'c92fb7466e6e503802000000000000000200000000000000',X'd49550699243ea55a0fc6f88d461ea55ead23e954a6dea559e3aa6fd0c70ea554cf25e5d0d70ea556a0d03f00d70ea551f35bb730f70ea55');
INSERT INTO merge_accounts VALUES(12,6191353328904115041,0,1,X'c92fb7466e6e503803000000000000000300000000000000',X'ac1bdc69c11dec553879312a0821ec5552004c5a0821ec5581f7dfd80821ec55');
INSERT INTO merge_accounts VALUES(14,6191614964987201774,0,1,X'b3ded43571e6426008000000000000000800000000000000',X'e48036308c21ed558782d36f8e21ed55b4d23e648f21ed558211140ad232ed55');
INSERT INTO merge_accounts VALUES(15,6191757843891098602,0,1,X'c92fb7466e6e503804000000000000000400000000000000',X'def70c006f89ed5562ae56bd64a2ed5594d4224265a2ed558a7fd7d365a2ed55830572eb66a2ed55c467ed53ccaeed55');
INSERT INTO merge_accounts VALUES(16,6191100372382172072,-6191072864134115315,1,X'54fa62e2a28ddc4a0d000000000000000c00000000000000',X'd4cd28041615eb55d223281bd02deb553df95c27d02deb55a2b448c5d12deb55b63ff7eed32deb550256ab1edb3beb55');
INSERT INTO merge_accounts VALUES(17,6190971634851374538,0,1,X'54fa62e2a28ddc4a0c000000000000000b00000000000000',X'0e69f7beb89bea55aa438059109cea5546e43e3a62b8ea55ef8223e662b8ea55401822ea62b8ea5560a4fe4b63b8ea5536735ee463b8ea55');
INSERT INTO merge_accounts VALUES(18,6191072864134115314,-6191072864134115315,1,X'6ccdb402288af03910000000000000000c00000000000000',X'd4cd28041615eb55d223281bd02deb553df95c27d02deb55a2b448c5d12deb55b63ff7eed32deb550256ab1edb3beb55');
INSERT INTO merge_accounts VALUES(19,6191843466339631144,0,1,X'6ccdb402288af03911000000000000000e00000000000000',X'bd31e915e4c7ed55744e9057e4c7ed55a25ab652e5c7ed55e6769d74e6c7ed557a028b6ce7c7ed555e15b4ecd0d2ed550669b29f70d9ed55');
INSERT INTO merge_accounts VALUES(20,6191491652802369292,0,1,X'54fa62e2a28ddc4a0f000000000000000d00000000000000',X'243d5fdef491ec5502a51212f591ec5566c498d3f591ec55e3379016f791ec557ef3971ab7b2ec55008fa9c185bbec55');
INSERT INTO merge_accounts VALUES(21,6190733016498831026,-6190733016498831027,1,X'54fa62e2a28ddc4a0b000000000000000600000000000000',X'fdffffffffffffff0420a1d9bac5e95534f58fc630c9e95596ac675632c9e955f2cded9732c9e9555f30482133c9e9557e70509f33c9e955b69f88bbe2ebe955');
INSERT INTO merge_accounts VALUES(22,6190757595891008248,-6190733016498831027,1,X'b3ded43571e6426006000000000000000600000000000000',X'fdffffffffffffffa2d4ead335c7e9555c11a2dcaacee955532ef650b8dee9559e1a97c1badee955b09b55cbbadee9559cdb1d62bbdee95504361cfb26f3e955');
INSERT INTO merge_accounts VALUES(23,6191258261997533564,-6191258261997533565,0,X'54fa62e2a28ddc4a0e000000000000000f00000000000000',X'18ea79a406c9eb555e36f26e0fd1eb557e518b1df4d2eb55bb234659f6d2eb55e0f1ed69f6d2eb5530c9289df6d2eb55bc72c426f7d2eb55');
INSERT INTO merge_accounts VALUES(24,6191289229329161212,-6191258261997533565,0,X'b3ded43571e6426007000000000000000700000000000000',X'18ea79a406c9eb555e36f26e0fd1eb557e518b1df4d2eb55bb234659f6d2eb55e0f1ed69f6d2eb5530c9289df6d2eb55bc72c426f7d2eb55');
CREATE TABLE merge_members (sighting_id INTEGER PRIMARY KEY, account_id INTEGER NOT NULL) STRICT;
INSERT INTO merge_members VALUES(1,6190802560679164788);
INSERT INTO merge_members VALUES(2,6190874309577389708);
INSERT INTO merge_members VALUES(3,6191353328904115041);
INSERT INTO merge_members VALUES(4,6191757843891098602);
INSERT INTO merge_members VALUES(5,6190569834457272864);
INSERT INTO merge_members VALUES(6,6190757595891008248);
INSERT INTO merge_members VALUES(7,6191289229329161212);
INSERT INTO merge_members VALUES(8,6191614964987201774);
INSERT INTO merge_members VALUES(9,6189995385008537378);
INSERT INTO merge_members VALUES(10,6190565799628842484);
INSERT INTO merge_members VALUES(11,6190733016498831026);
INSERT INTO merge_members VALUES(12,6190971634851374538);
INSERT INTO merge_members VALUES(13,6191100372382172072);
INSERT INTO merge_members VALUES(14,6191258261997533564);
INSERT INTO merge_members VALUES(15,6191491652802369292);
INSERT INTO merge_members VALUES(16,6191072864134115314);
INSERT INTO merge_members VALUES(17,6191843466339631144);
CREATE TABLE merge_keys (first INTEGER PRIMARY KEY, pairs BLOB NOT NULL) STRICT;
CREATE TABLE merge_fresh_keys (bucket INTEGER PRIMARY KEY, pairs BLOB NOT NULL) STRICT;
INSERT INTO merge_fresh_keys VALUES(-1,X'fdffffffffffffffb2feb1ebe0e6e955fdfffffffffffffff882a2c13bfde955');
INSERT INTO merge_fresh_keys VALUES(703721,X'22bfbdb40148e7550100000000000000');
INSERT INTO merge_fresh_keys VALUES(703723,X'8ad8f9e5555ee75522bfbdb40148e755');
INSERT INTO merge_fresh_keys VALUES(703725,X'0abc37dc986de75522bfbdb40148e755ba4536d1016fe75522bfbdb40148e755786679ea026fe75522bfbdb40148e7559fb0ecbb036fe75522bfbdb40148e755cc68f2cf036fe75522bfbdb40148e75532575fdc036fe75522bfbdb40148e755');
INSERT INTO merge_fresh_keys VALUES(703785,X'f4258fb5cb4ee9550200000000000000');
INSERT INTO merge_fresh_keys VALUES(703786,X'201213247752e955030000000000000088252805ae54e955f4258fb5cb4ee95588252805ae54e955201213247752e955a138ca41ae54e955f4258fb5cb4ee955a138ca41ae54e955201213247752e955ec44a2c4ae54e955f4258fb5cb4ee955ec44a2c4ae54e955201213247752e955e69629dbaf54e955f4258fb5cb4ee955e69629dbaf54e955201213247752e955');
INSERT INTO merge_fresh_keys VALUES(703789,X'545c54ad0c6be955f4258fb5cb4ee955545c54ad0c6be955201213247752e955');
INSERT INTO merge_fresh_keys VALUES(703791,X'6485b62d8579e955f4258fb5cb4ee9556485b62d8579e955201213247752e955d4694bb7df7de955f4258fb5cb4ee955d4694bb7df7de955201213247752e955');
INSERT INTO merge_fresh_keys VALUES(703800,X'0420a1d9bac5e955b2feb1ebe0e6e955a2d4ead335c7e955f882a2c13bfde955');
INSERT INTO merge_fresh_keys VALUES(703801,X'34f58fc630c9e955b2feb1ebe0e6e95596ac675632c9e955b2feb1ebe0e6e955f2cded9732c9e955b2feb1ebe0e6e9555f30482133c9e955b2feb1ebe0e6e9557e70509f33c9e955b2feb1ebe0e6e9555c11a2dcaacee955f882a2c13bfde955');
INSERT INTO merge_fresh_keys VALUES(703803,X'532ef650b8dee955f882a2c13bfde9559e1a97c1badee955f882a2c13bfde955b09b55cbbadee955f882a2c13bfde9559cdb1d62bbdee955f882a2c13bfde955');
INSERT INTO merge_fresh_keys VALUES(703804,X'b2feb1ebe0e6e9551500000000000000');
INSERT INTO merge_fresh_keys VALUES(703805,X'b69f88bbe2ebe955b2feb1ebe0e6e955');
INSERT INTO merge_fresh_keys VALUES(703806,X'04361cfb26f3e955f882a2c13bfde955');
INSERT INTO merge_fresh_keys VALUES(703807,X'f882a2c13bfde9551600000000000000');
INSERT INTO merge_fresh_keys VALUES(703812,X'743bdcef2026ea550600000000000000');
INSERT INTO merge_fresh_keys VALUES(703813,X'14193a986129ea55743bdcef2026ea55357d7f9f6129ea55743bdcef2026ea5516340e446329ea55743bdcef2026ea556a8bc7c86329ea55743bdcef2026ea55');
INSERT INTO merge_fresh_keys VALUES(703815,X'e4bb77cac838ea55743bdcef2026ea55');
INSERT INTO merge_fresh_keys VALUES(703816,X'd49550699243ea558cb673476267ea55');
INSERT INTO merge_fresh_keys VALUES(703820,X'a0fc6f88d461ea558cb673476267ea558cb673476267ea550700000000000000');
INSERT INTO merge_fresh_keys VALUES(703821,X'ead23e954a6dea558cb673476267ea55');
INSERT INTO merge_fresh_keys VALUES(703822,X'9e3aa6fd0c70ea558cb673476267ea554cf25e5d0d70ea558cb673476267ea556a0d03f00d70ea558cb673476267ea551f35bb730f70ea558cb673476267ea55');
INSERT INTO merge_fresh_keys VALUES(703827,X'0e69f7beb89bea55cae5d595e6bfea55aa438059109cea55cae5d595e6bfea55');
INSERT INTO merge_fresh_keys VALUES(703831,X'46e43e3a62b8ea55cae5d595e6bfea55ef8223e662b8ea55cae5d595e6bfea55401822ea62b8ea55cae5d595e6bfea5560a4fe4b63b8ea55cae5d595e6bfea5536735ee463b8ea55cae5d595e6bfea55cae5d595e6bfea551100000000000000');
INSERT INTO merge_fresh_keys VALUES(703842,X'd4cd28041615eb55f22f46ddf71beb55d4cd28041615eb55a8c3a0a0fc34eb55');
INSERT INTO merge_fresh_keys VALUES(703843,X'f22f46ddf71beb551200000000000000');
INSERT INTO merge_fresh_keys VALUES(703845,X'd223281bd02deb55f22f46ddf71beb55d223281bd02deb55a8c3a0a0fc34eb553df95c27d02deb55f22f46ddf71beb553df95c27d02deb55a8c3a0a0fc34eb55a2b448c5d12deb55f22f46ddf71beb55a2b448c5d12deb55a8c3a0a0fc34eb55b63ff7eed32deb55f22f46ddf71beb55b63ff7eed32deb55a8c3a0a0fc34eb55');
INSERT INTO merge_fresh_keys VALUES(703846,X'a8c3a0a0fc34eb551000000000000000');
INSERT INTO merge_fresh_keys VALUES(703847,X'0256ab1edb3beb55f22f46ddf71beb550256ab1edb3beb55a8c3a0a0fc34eb55');
INSERT INTO merge_fresh_keys VALUES(703864,X'7cb9102b96c4eb551700000000000000');
INSERT INTO merge_fresh_keys VALUES(703865,X'18ea79a406c9eb557cb9102b96c4eb5518ea79a406c9eb55fcdbdd4fc0e0eb55');
INSERT INTO merge_fresh_keys VALUES(703866,X'5e36f26e0fd1eb557cb9102b96c4eb555e36f26e0fd1eb55fcdbdd4fc0e0eb557e518b1df4d2eb557cb9102b96c4eb557e518b1df4d2eb55fcdbdd4fc0e0eb55bb234659f6d2eb557cb9102b96c4eb55bb234659f6d2eb55fcdbdd4fc0e0eb55e0f1ed69f6d2eb557cb9102b96c4eb55e0f1ed69f6d2eb55fcdbdd4fc0e0eb5530c9289df6d2eb557cb9102b96c4eb5530c9289df6d2eb55fcdbdd4fc0e0eb55bc72c426f7d2eb557cb9102b96c4eb55bc72c426f7d2eb55fcdbdd4fc0e0eb55');
INSERT INTO merge_fresh_keys VALUES(703868,X'fcdbdd4fc0e0eb551800000000000000');
INSERT INTO merge_fresh_keys VALUES(703875,X'611343a80c1bec550c00000000000000ac1bdc69c11dec55611343a80c1bec55');
INSERT INTO merge_fresh_keys VALUES(703876,X'3879312a0821ec55611343a80c1bec5552004c5a0821ec55611343a80c1bec5581f7dfd80821ec55611343a80c1bec55');
INSERT INTO merge_fresh_keys VALUES(703890,X'243d5fdef491ec550cd714b3da98ec5502a51212f591ec550cd714b3da98ec5566c498d3f591ec550cd714b3da98ec55e3379016f791ec550cd714b3da98ec55');
INSERT INTO merge_fresh_keys VALUES(703891,X'0cd714b3da98ec551400000000000000');
INSERT INTO merge_fresh_keys VALUES(703894,X'7ef3971ab7b2ec550cd714b3da98ec55');
INSERT INTO merge_fresh_keys VALUES(703895,X'008fa9c185bbec550cd714b3da98ec55');
INSERT INTO merge_fresh_keys VALUES(703905,X'ee080e8e0109ed550e00000000000000');
INSERT INTO merge_fresh_keys VALUES(703908,X'e48036308c21ed55ee080e8e0109ed558782d36f8e21ed55ee080e8e0109ed55b4d23e648f21ed55ee080e8e0109ed55');
INSERT INTO merge_fresh_keys VALUES(703910,X'8211140ad232ed55ee080e8e0109ed55');
INSERT INTO merge_fresh_keys VALUES(703921,X'def70c006f89ed55ea135e24f48aed55ea135e24f48aed550f00000000000000');
INSERT INTO merge_fresh_keys VALUES(703924,X'62ae56bd64a2ed55ea135e24f48aed5594d4224265a2ed55ea135e24f48aed558a7fd7d365a2ed55ea135e24f48aed55830572eb66a2ed55ea135e24f48aed55');
INSERT INTO merge_fresh_keys VALUES(703925,X'c467ed53ccaeed55ea135e24f48aed55');
INSERT INTO merge_fresh_keys VALUES(703928,X'bd31e915e4c7ed552840ffabd3d8ed55744e9057e4c7ed552840ffabd3d8ed55a25ab652e5c7ed552840ffabd3d8ed55e6769d74e6c7ed552840ffabd3d8ed557a028b6ce7c7ed552840ffabd3d8ed55');
INSERT INTO merge_fresh_keys VALUES(703930,X'5e15b4ecd0d2ed552840ffabd3d8ed55');
INSERT INTO merge_fresh_keys VALUES(703931,X'2840ffabd3d8ed5513000000000000000669b29f70d9ed552840ffabd3d8ed55');
CREATE TABLE merge_votes (
    group_id INTEGER NOT NULL,
    error    INTEGER NOT NULL,
    title    INTEGER NOT NULL,
    PRIMARY KEY (group_id, error, title)
) STRICT, WITHOUT ROWID;
CREATE TABLE schedule (
    site        TEXT PRIMARY KEY,
    due_at      TEXT NOT NULL,    -- UTC, RFC 3339
    planned_at  TEXT NOT NULL,    -- when due_at was chosen
    failures    INTEGER NOT NULL, -- the daemon's failed crawls in a row
    fingerprint INTEGER NOT NULL  -- of the site's settings then
) WITHOUT ROWID;
CREATE TABLE bad_files (
    site   TEXT PRIMARY KEY,
    reason TEXT NOT NULL,
    since  TEXT NOT NULL,
    told   INTEGER NOT NULL DEFAULT 0 -- the webhook has had it
) STRICT, WITHOUT ROWID;
CREATE TABLE installation (id TEXT NOT NULL) STRICT;
INSERT INTO installation VALUES('f15330ddf329e812');
PRAGMA writable_schema=ON;
INSERT INTO sqlite_schema(type,name,tbl_name,rootpage,sql)VALUES('table','search_index','search_index',0,'CREATE VIRTUAL TABLE search_index USING fts5 (
    terms, tokenize = ''ascii'', prefix = ''3 4 5 6'', detail = none, columnsize = 0
)');
CREATE TABLE IF NOT EXISTS 'search_index_data'(id INTEGER PRIMARY KEY, block BLOB);
INSERT INTO search_index_data VALUES(1,X'0d74');
INSERT INTO search_index_data VALUES(10,X'000000000101010001010101');
INSERT INTO search_index_data VALUES(137438953473,X'00000bd50830616c6c6f746d658ba9eceba08080800e010462616e648ba9ec93d880808008030274738ba9eaf3d8808080070802066567696e6e658ba9e9d3d88080800b0201798ba9eaf3d88080800708010663656e7472658ba9e8b3d880808005818080808080010205686f7275738ba9e6b3d88080800902046f756e748ba9ea94948080800c01046461776e8ba9e6b3d8808080090206697070696e678ba9e8b3d88080800501076576656e696e678ba9e8f3d880808006010766616d696c69658ba9e8b3d88080800502026f728ba9e8b3d88080800582c08080808006010767617264656e738ba9eceba08080800e0104686964658ba9e6b3d88080800988ffffffffff7e0801046c6f6e678ba9e9d3d88080800b8180f88080800101066d61726b65748ba9ec93d88080800802056561646f778ba9e9d3d88080800b8180f88080800102036f74688ba9e8f3d88080800601056e6f7274688ba9e6b3d88080800988ffffffffff7e0801066f72636869648ba9ea94948080800c0105706c616e748ba9eceba08080800e02036f6e648ba9e8b3d880808005010572697665728ba9eaf3d8808080070801077363797468696e8ba9e9d3d88080800b020571756172658ba9ec93d88080800802037761708ba9eceba08080800e01037468658ba9eaf3d8808080070802036f776e8ba9ec93d880808008020672617070696e8ba9e8f3d880808006010776697369746f728ba9e8b3d88080800581808080808001010477616c6b8ba9e6b3d8808080090103e381938ba9e98dcc808080010403e382938ba9e98dcc808080010301958ba9e98dcc808080010403e383bc8ba9e98dcc808080010301a88ba9e98dcc808080010301ae8ba9e98dcc808080010403e590b98ba9e98dcc808080010301bb8ba9e98dcc8080800183ff88808080020403e383bc8ba9e98dcc8080800183ff88808080020202828b8ba9e98dcc8080800183ff88808080020301938ba9e98dcc808080010403e381958ba9e98dcc80808001020283bc8ba9e98dcc8080800183ff88808080020403e381a88ba9e98dcc808080010502828b8ba9e98dcc8080800183ff88808080020103e4b88a8ba9eccff8808080040202bc9a8ba9eb8d90808080038385d0808080010103e5889d8ba9e98dcc808080010403e5a48f8ba9e98dcc8080800102028fb28ba9eb8d90808080030403e8ac9b8ba9eb8d9080808003020290b98ba9e98dcc808080010403e5a58f8ba9e98dcc8080800102029c9f8ba9eb8d90808080030403e58fb28ba9eb8d90808080030202a48f8ba9e98dcc808080010403e381ae8ba9e98dcc808080010301a78ba9e98dcc808080010403e381bb8ba9e98dcc808080010202a58f8ba9e98dcc808080010403e6a5bd8ba9e98dcc808080010202ad908ba9e9abdc808080020403e999b68ba9e9abdc808080020202aea48ba9e9abdc808080020202af9f8ba9eccff8808080040403e4bc9a8ba9eccff8808080040202b08f8ba9eb8d90808080030403e381bb8ba9eb8d90808080030202b18b8ba9eccff8808080040403e4b88a8ba9eccff8808080040202b7a58ba9e9abdc808080020403e688bf8ba9e9abdc808080020103e688bf8ba9e9abdc80808002020295998ba9e9abdc808080020403e5aea48ba9e9abdc808080020202989f8ba9eccff8808080040403e7a9ba8ba9eccff8808080040202a5bd8ba9e98dcc808080010403e381938ba9e98dcc808080010202bc948ba9eb8d90808080030403e4bc9a8ba9eb8d90808080030103e7a9ba8ba9eccff8808080040403e8a6b38ba9eccff8808080040103e88ab88ba9e9abdc808080020403e695998ba9e9abdc808080020202a6aa8ba9e9abdc808080020403e5ad908ba9e9abdc808080020301b38ba9eccff8808080040403e5af9f8ba9eccff8808080040202ac9b8ba9eb8d90808080030403e6bc948ba9eb8d90808080030103e983b78ba9eb8d90808080030403e59c9f8ba9eb8d9080808003020299b68ba9e9abdc808080020403e88ab88ba9e9abdc80808002000431616c6c8ba9eceba08080800e010362616e8ba9ec93d8808080080301748ba9eaf3d88080800708020265678ba9e9d3d88080800b010363656e8ba9e8b3d880808005818080808080010202686f8ba9e6b3d88080800902026f758ba9ea94948080800c01036461778ba9e6b3d880808009020269708ba9e8b3d88080800501036576658ba9e8f3d880808006010366616d8ba9e8b3d88080800502026f728ba9e8b3d88080800582c0808080800601036761728ba9eceba08080800e01036869648ba9e6b3d88080800988ffffffffff7e0801036c6f6e8ba9e9d3d88080800b8180f88080800101036d61728ba9ec93d880808008020265618ba9e9d3d88080800b8180f88080800102026f748ba9e8f3d88080800601036e6f728ba9e6b3d88080800988ffffffffff7e0801036f72638ba9ea94948080800c0103706c618ba9eceba08080800e02026f6e8ba9e8b3d88080800501037269768ba9eaf3d8808080070801037363798ba9e9d3d88080800b020271758ba9ec93d880808008020277618ba9eceba08080800e01037468658ba9eaf3d8808080070802026f778ba9ec93d880808008020272618ba9e8f3d88080800601037669738ba9e8b3d88080800581808080808001010377616c8ba9e6b3d880808009000532616c6c6f8ba9eceba08080800e010462616e648ba9ec93d880808008030274738ba9eaf3d8808080070802036567698ba9e9d3d88080800b010463656e748ba9e8b3d880808005818080808080010203686f728ba9e6b3d88080800902036f756e8ba9ea94948080800c01046461776e8ba9e6b3d88080800902036970708ba9e8b3d88080800501046576656e8ba9e8f3d880808006010466616d698ba9e8b3d8808080050104676172648ba9eceba08080800e0104686964658ba9e6b3d88080800988ffffffffff7e0801046c6f6e678ba9e9d3d88080800b8180f88080800101046d61726b8ba9ec93d88080800802036561648ba9e9d3d88080800b8180f88080800102036f74688ba9e8f3d88080800601046e6f72748ba9e6b3d88080800988ffffffffff7e0801046f7263688ba9ea94948080800c0104706c616e8ba9eceba08080800e02036f6e648ba9e8b3d8808080050104726976658ba9eaf3d880808007080104736379748ba9e9d3d88080800b02037175618ba9ec93d88080800802037761708ba9eceba08080800e0104746f776e8ba9ec93d88080800802037261708ba9e8f3d8808080060104766973698ba9e8b3d88080800581808080808001010477616c6b8ba9e6b3d880808009000633616c6c6f748ba9eceba08080800e0105626567696e8ba9e9d3d88080800b010563656e74728ba9e8b3d880808005818080808080010204686f72758ba9e6b3d88080800902046f756e748ba9ea94948080800c010564697070698ba9e8b3d88080800501056576656e698ba9e8f3d880808006010566616d696c8ba9e8b3d880808005010567617264658ba9eceba08080800e01056d61726b658ba9ec93d88080800802046561646f8ba9e9d3d88080800b8180f88080800101056e6f7274688ba9e6b3d88080800988ffffffffff7e0801056f726368698ba9ea94948080800c0105706c616e748ba9eceba08080800e010572697665728ba9eaf3d88080800708010573637974688ba9e9d3d88080800b0204717561728ba9ec93d880808008010574726170708ba9e8f3d880808006010576697369748ba9e8b3d88080800581808080808001000734616c6c6f746d8ba9eceba08080800e0106626567696e6e8ba9e9d3d88080800b010663656e7472658ba9e8b3d880808005818080808080010205686f7275738ba9e6b3d880808009010664697070696e8ba9e8b3d88080800501066576656e696e8ba9e8f3d880808006010666616d696c698ba9e8b3d880808005010667617264656e8ba9eceba08080800e01066d61726b65748ba9ec93d88080800802056561646f778ba9e9d3d88080800b8180f88080800101066f72636869648ba9ea94948080800c01067363797468698ba9e9d3d88080800b020571756172658ba9ec93d88080800801067472617070698ba9e8f3d880808006010676697369746f8ba9e8b3d8808080058180808080800104120f0e110d18100f0f1112121412171611170e1811100e1112100e0f0e11190f0e0e0c0e0c0c0e1315140c0e140e140e140e0e0d0e0d0e0d0e0d0e0c0e0d0e0d0e0d0d0e0d0e0d0e0d0e0e0d0e0d0e0d0e0d0e0e0e0e0e0d0e0c0e0d0e0e0e0d0e0f0e0d0d150d0d0e0d0e0e140e16150e140d160e0e0d0f0e0d0d0f0d0d150e100f0e0e160e0e0f0e0f0f0f17160f150e170f0f0e100f0e0e0f0e160f1110170f0f10101010101618101011100f10171211181011111111111711111011');
CREATE TABLE IF NOT EXISTS 'search_index_idx'(segid, term, pgno, PRIMARY KEY(segid, term)) WITHOUT ROWID;
INSERT INTO search_index_idx VALUES(1,X'',2);
CREATE TABLE IF NOT EXISTS 'search_index_content'(id INTEGER PRIMARY KEY, c0);
INSERT INTO search_index_content VALUES(1632329718441181193,'chorus dawn hide north walk');
INSERT INTO search_index_content VALUES(1632347310627225605,'centre dipping familie for pond visitor');
INSERT INTO search_index_content VALUES(1632351708673736710,'centre evening moth trappin visitor');
INSERT INTO search_index_content VALUES(1632353488937680897,'こ こん さ さー と の の吹 ほ ほー る ん んさ ー ーと ーる 初 初夏 吹 吹奏 夏 夏の 大 大ほ 奏 奏楽 楽 楽こ');
INSERT INTO search_index_content VALUES(1632355559111917570,'子 子陶 室 工 工房 房 教 教室 芸 芸教 親 親子 陶 陶芸');
INSERT INTO search_index_content VALUES(1632358305743503371,'beginne for long meadow scythin');
INSERT INTO search_index_content VALUES(1632362736002269196,'count long meadow orchid');
INSERT INTO search_index_content VALUES(1632369300859781127,'bats by hide north river the');
INSERT INTO search_index_content VALUES(1632369300859781135,'bats by hide north river the');
INSERT INTO search_index_content VALUES(1632371048911470595,'ほ ほー る ー ーる 会 史 史講 土 土史 小 小ほ 演 演会 講 講演 郷 郷土');
INSERT INTO search_index_content VALUES(1632380295976058888,'band market square town');
INSERT INTO search_index_content VALUES(1632384436324532228,'上 会 察 察会 屋 屋上 星 星空 空 空観 観 観察');
INSERT INTO search_index_content VALUES(1632386313225240590,'allotme gardens plant swap');
CREATE TABLE IF NOT EXISTS 'search_index_config'(k PRIMARY KEY, v) WITHOUT ROWID;
INSERT INTO search_index_config VALUES('version',4);
CREATE TABLE search_progress (event_id INTEGER NOT NULL) STRICT;
INSERT INTO search_progress VALUES(15);
CREATE TABLE search_backlog (
    event_id    INTEGER PRIMARY KEY,
    first_day   TEXT NOT NULL,
    last_day    TEXT NOT NULL,
    starts_unix INTEGER NOT NULL
) STRICT;
DELETE FROM sqlite_sequence;
INSERT INTO sqlite_sequence VALUES('sightings',17);
INSERT INTO sqlite_sequence VALUES('events',15);
CREATE INDEX sites_by_zone ON sites (timezone);
CREATE INDEX sightings_by_site ON sightings (site, listed, starts_at);
CREATE INDEX sightings_by_source ON sightings (site, source_id);
CREATE INDEX sightings_missing ON sightings (site, withdraw_at) WHERE withdraw_at IS NOT NULL;
CREATE INDEX alerts_by_site ON alerts (site);
CREATE INDEX sightings_by_event ON sightings (event_id) WHERE event_id IS NOT NULL;
CREATE INDEX event_changes_by_event ON event_changes (event_id);
CREATE INDEX event_redirects_by_event ON event_redirects (event_id);
CREATE INDEX merge_accounts_by_group ON merge_accounts (group_id) WHERE group_id < 0;
CREATE INDEX merge_votes_by_error ON merge_votes (error, title);
CREATE INDEX events_by_day ON events (first_day, starts_unix / 60, id, ends_at);
CREATE INDEX events_running ON events (last_day, id, first_day, ends_at) WHERE last_day > first_day;
CREATE INDEX events_by_instant ON events (starts_unix);
CREATE VIEW event_sources AS
SELECT event_id, id AS sighting_id, site, title, starts_at, ends_at, place, url, status, listed,
    first_seen_at, iif(listed, sites.confirmed_at, last_seen_at) AS confirmed_at
FROM sightings JOIN sites ON sites.name = site;
CREATE VIEW upcoming_events AS
SELECT *, (SELECT max(confirmed_at) FROM event_sources WHERE event_id = events.id) AS confirmed_at
FROM events
WHERE id IN (
        SELECT id FROM events WHERE first_day >= date('now', '-1 day')
        UNION ALL
        SELECT id FROM events WHERE last_day > first_day AND last_day >= date('now', '-1 day'))
    AND last_day >= date(
        unixepoch('now') + unixepoch(substr(starts_at, 1, 19)) - starts_unix, 'unixepoch')
    AND coalesce(length(ends_at) = 10 OR unixepoch(ends_at) > unixepoch('now'), true)
    AND status != 'withdrawn'
ORDER BY starts_unix, id;
CREATE VIEW recent_changes AS
SELECT changed_at, event_id, title, starts_at, field, old_value, new_value
FROM event_changes JOIN events ON events.id = event_id
ORDER BY event_changes.id DESC;
CREATE VIEW site_health AS
SELECT name AS site, iif(since IS NULL, coalesce(health, 'imported'), 'bad-file') AS health,
    coalesce(since, health_since) AS health_since, verdict,
    coalesce(bad_files.reason, sites.reason) AS reason, crawled_at, confirmed_at,
    (SELECT due_at FROM schedule WHERE site = name) AS due_at,
    (SELECT count(*) FROM sightings WHERE site = name AND listed = 1) AS listed
FROM sites LEFT JOIN bad_files ON bad_files.site = name
UNION ALL
SELECT site, 'bad-file', since, NULL, reason, NULL, NULL, NULL, 0
FROM bad_files WHERE site NOT IN (SELECT name FROM sites);
CREATE TRIGGER search_after_update AFTER UPDATE ON events
WHEN old.id <= (SELECT event_id FROM search_progress)
BEGIN
    INSERT OR IGNORE INTO search_backlog
    VALUES (old.id, old.first_day, old.last_day, old.starts_unix);
END;
CREATE TRIGGER search_after_delete AFTER DELETE ON events
WHEN old.id <= (SELECT event_id FROM search_progress)
BEGIN
    INSERT OR IGNORE INTO search_backlog
    VALUES (old.id, old.first_day, old.last_day, old.starts_unix);
END;
PRAGMA writable_schema=OFF;
COMMIT;
