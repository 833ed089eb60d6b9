BEGIN TRANSACTION;
CREATE TABLE "accounts_token" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "name" varchar(100) NOT NULL, "digest" varchar(64) NOT NULL UNIQUE, "created_at" datetime NOT NULL, "used_at" datetime NULL, "user_id" bigint NOT NULL REFERENCES "accounts_user" ("id") DEFERRABLE INITIALLY DEFERRED);
INSERT INTO "accounts_token" VALUES(1,'nightly load','93288bf115187342b18eaf081092c2b0bfa315d016baf9aadda50c56e69466d4','2026-12-30 23:45:43.159718','2026-12-30 23:45:43.184250',1);
CREATE TABLE "accounts_user" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "password" varchar(128) NOT NULL, "last_login" datetime NULL, "is_superuser" bool NOT NULL, "username" varchar(150) NOT NULL UNIQUE, "first_name" varchar(150) NOT NULL, "last_name" varchar(150) NOT NULL, "email" varchar(254) NOT NULL, "is_staff" bool NOT NULL, "is_active" bool NOT NULL, "date_joined" datetime NOT NULL);
INSERT INTO "accounts_user" VALUES(1,'pbkdf2_sha256$1000000$pY4DtkFRyYUTZtvPnQBwcA$G65uYpGr9l6IAHWd8KQXSoQUjkhOhvosY5CtetO0uTY=','2026-12-30 23:45:43.126656',1,'admin','','','',1,1,'2026-12-30 23:45:42.537009');
INSERT INTO "accounts_user" VALUES(2,'pbkdf2_sha256$1000000$osHAL8sP8eTPmButZERiME$PxHk5pIhNjeKIRnZb7G8SYru1ZarsZgvO37myRaUz6o=',NULL,0,'steward','','','',0,1,'2026-12-30 23:45:43.218079');
CREATE TABLE "accounts_user_groups" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "user_id" bigint NOT NULL REFERENCES "accounts_user" ("id") DEFERRABLE INITIALLY DEFERRED, "group_id" integer NOT NULL REFERENCES "auth_group" ("id") DEFERRABLE INITIALLY DEFERRED);
CREATE TABLE "accounts_user_user_permissions" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "user_id" bigint NOT NULL REFERENCES "accounts_user" ("id") DEFERRABLE INITIALLY DEFERRED, "permission_id" integer NOT NULL REFERENCES "auth_permission" ("id") DEFERRABLE INITIALLY DEFERRED);
CREATE TABLE "audit_entry" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "campaign_id" bigint NULL, "event" varchar(20) NOT NULL, "at" datetime NOT NULL, "what" text NOT NULL, "before" text NOT NULL, "after" text NOT NULL, "left" bigint NULL, "right" bigint NULL, "entity_id" varchar(20) NOT NULL, "by_id" bigint NULL REFERENCES "accounts_user" ("id") DEFERRABLE INITIALLY DEFERRED);
INSERT INTO "audit_entry" VALUES(1,NULL,'account','2026-12-30 23:45:43.160269','Made the token “nightly load”','','',NULL,NULL,'',1);
INSERT INTO "audit_entry" VALUES(2,1,'campaign','2026-12-30 23:45:43.193835','Created the campaign Suppliers','','owned by admin',NULL,NULL,'',1);
INSERT INTO "audit_entry" VALUES(3,1,'people','2026-12-30 23:45:43.466661','Created steward, with a role','','steward',NULL,NULL,'',1);
INSERT INTO "audit_entry" VALUES(4,1,'load','2026-12-30 23:45:44.056695','Loaded erp.csv into erp (snapshot): 45 new, 0 changed, 0 unchanged, 0 removed','0 records','45 records',NULL,NULL,'',1);
INSERT INTO "audit_entry" VALUES(5,1,'rules','2026-12-30 23:45:44.543264','Proposed from the data','','version 1',NULL,NULL,'',NULL);
INSERT INTO "audit_entry" VALUES(6,1,'load','2026-12-30 23:45:44.798157','Loaded crm.csv into crm (snapshot): 34 new, 0 changed, 0 unchanged, 0 removed','0 records','34 records',NULL,NULL,'',1);
INSERT INTO "audit_entry" VALUES(7,1,'rules','2026-12-30 23:45:44.826333','Took in the columns of crm.csv','version 1','version 2',NULL,NULL,'',NULL);
INSERT INTO "audit_entry" VALUES(8,1,'rules','2026-12-30 23:45:45.344220','Proposed from the data','version 2','version 3',NULL,NULL,'',NULL);
INSERT INTO "audit_entry" VALUES(9,1,'rules','2026-12-30 23:45:45.520844','Saved the rules','version 3','version 4',NULL,NULL,'',1);
INSERT INTO "audit_entry" VALUES(10,1,'run','2026-12-30 23:45:45.541027','Started run 1','nothing published','run 1 going',NULL,NULL,'',1);
INSERT INTO "audit_entry" VALUES(11,1,'rules','2026-12-30 23:45:46.082931','Fitted by run 1','version 4','version 5',NULL,NULL,'',NULL);
INSERT INTO "audit_entry" VALUES(12,1,'publication','2026-12-30 23:45:46.535360','Published run 1','','run 1, rules version 5: 79 records, 56 entities',NULL,NULL,'',1);
INSERT INTO "audit_entry" VALUES(13,1,'load','2026-12-30 23:45:46.871755','Loaded erp.csv into erp (snapshot): 0 new, 1 changed, 44 unchanged, 0 removed','45 records','45 records',NULL,NULL,'',1);
INSERT INTO "audit_entry" VALUES(14,1,'load','2026-12-30 23:45:47.094650','Loaded crm.csv into crm (snapshot): 0 new, 1 changed, 33 unchanged, 0 removed','34 records','34 records',NULL,NULL,'',1);
INSERT INTO "audit_entry" VALUES(15,1,'load','2026-12-30 23:45:47.351527','Loaded erp.csv into erp (delta): 1 new, 1 changed, 0 unchanged, 1 removed','45 records','45 records',NULL,NULL,'',1);
INSERT INTO "audit_entry" VALUES(16,1,'run','2026-12-30 23:45:47.567519','Started run 2','run 1 published','run 2 going',NULL,NULL,'',1);
INSERT INTO "audit_entry" VALUES(17,1,'publication','2026-12-30 23:45:48.336416','Published run 2','run 1, rules version 5: 79 records, 56 entities','run 2, rules version 5: 79 records, 56 entities',NULL,NULL,'',1);
INSERT INTO "audit_entry" VALUES(18,1,'decision','2026-12-30 23:45:48.484157','Import (import, scored 0.9997)','','match',1,7,'',1);
INSERT INTO "audit_entry" VALUES(19,1,'decision','2026-12-30 23:45:48.484157','Import (import, scored 0.8999)','','match',2,11,'',1);
INSERT INTO "audit_entry" VALUES(20,1,'decision','2026-12-30 23:45:48.484157','Import (import, scored 0.8999)','','match',2,58,'',1);
INSERT INTO "audit_entry" VALUES(21,1,'decision','2026-12-30 23:45:48.484157','Import (import, scored 0.9999)','','match',3,24,'',1);
INSERT INTO "audit_entry" VALUES(22,1,'decision','2026-12-30 23:45:48.484157','Import (import, scored 0.9996)','','match',3,41,'',1);
INSERT INTO "audit_entry" VALUES(23,1,'decision','2026-12-30 23:45:48.484157','Import (import, scored 0.9998)','','match',5,54,'',1);
INSERT INTO "audit_entry" VALUES(24,1,'decision','2026-12-30 23:45:48.484157','Import (import, scored 0.9999)','','match',8,53,'',1);
INSERT INTO "audit_entry" VALUES(25,1,'decision','2026-12-30 23:45:48.484157','Import (import, scored 0.9996)','','match',8,57,'',1);
INSERT INTO "audit_entry" VALUES(26,1,'decision','2026-12-30 23:45:48.484157','Import (import, scored 0.8999)','','match',9,27,'',1);
INSERT INTO "audit_entry" VALUES(27,1,'decision','2026-12-30 23:45:48.484157','Import (import, scored 0.9999)','','match',9,69,'',1);
INSERT INTO "audit_entry" VALUES(28,1,'decision','2026-12-30 23:45:48.484157','Import (import, scored 0.9999)','','match',11,58,'',1);
INSERT INTO "audit_entry" VALUES(29,1,'decision','2026-12-30 23:45:48.484157','Import (import, scored 0.9997)','','match',12,21,'',1);
INSERT INTO "audit_entry" VALUES(30,1,'decision','2026-12-30 23:45:48.484157','Import (import)','','distinct',1,8,'',1);
INSERT INTO "audit_entry" VALUES(31,1,'decision','2026-12-30 23:45:48.484157','Import (import)','','distinct',1,53,'',1);
INSERT INTO "audit_entry" VALUES(32,1,'decision','2026-12-30 23:45:48.484157','Import (import)','','distinct',1,57,'',1);
INSERT INTO "audit_entry" VALUES(33,1,'decision','2026-12-30 23:45:48.484157','Import (import)','','distinct',4,16,'',1);
INSERT INTO "audit_entry" VALUES(34,1,'decision','2026-12-30 23:45:48.484157','Import (import)','','distinct',4,20,'',1);
INSERT INTO "audit_entry" VALUES(35,1,'decision','2026-12-30 23:45:48.484157','Import (import)','','distinct',4,40,'',1);
INSERT INTO "audit_entry" VALUES(36,1,'decision','2026-12-30 23:45:48.484157','Import (import)','','distinct',4,52,'',1);
INSERT INTO "audit_entry" VALUES(37,1,'decision','2026-12-30 23:45:48.484157','Import (import)','','distinct',5,28,'',1);
INSERT INTO "audit_entry" VALUES(38,1,'decision','2026-12-30 23:45:48.484157','Import (import)','','distinct',5,71,'',1);
INSERT INTO "audit_entry" VALUES(39,1,'decision','2026-12-30 23:45:48.484157','Import (import)','','distinct',5,75,'',1);
INSERT INTO "audit_entry" VALUES(40,1,'decision','2026-12-30 23:45:48.484157','Import (import)','','distinct',6,25,'',1);
INSERT INTO "audit_entry" VALUES(41,1,'decision','2026-12-30 23:45:48.484157','Import (import)','','distinct',6,32,'',1);
INSERT INTO "audit_entry" VALUES(42,1,'import','2026-12-30 23:45:48.497912','Imported labels','','24 new, 0 replaced, 0 left out',NULL,NULL,'',1);
INSERT INTO "audit_entry" VALUES(43,1,'rules','2026-12-30 23:45:48.777700','To be fitted with the labels','version 5','version 6',NULL,NULL,'',1);
INSERT INTO "audit_entry" VALUES(44,1,'run','2026-12-30 23:45:48.794023','Started run 3','run 2 published','run 3 going',NULL,NULL,'',1);
INSERT INTO "audit_entry" VALUES(45,1,'rules','2026-12-30 23:45:50.176386','Fitted by run 3','version 6','version 7',NULL,NULL,'',NULL);
INSERT INTO "audit_entry" VALUES(46,1,'publication','2026-12-30 23:45:50.781790','Published run 3','run 2, rules version 5: 79 records, 56 entities','run 3, rules version 7: 79 records, 54 entities',NULL,NULL,'',1);
INSERT INTO "audit_entry" VALUES(47,1,'export','2026-12-30 23:45:50.892791','Exported the crosswalk of run 3','','',NULL,NULL,'',1);
INSERT INTO "audit_entry" VALUES(48,1,'task','2026-12-30 23:45:50.919951','Asked for 1 pair to be reviewed','','',NULL,NULL,'',1);
INSERT INTO "audit_entry" VALUES(49,1,'decision','2026-12-30 23:45:50.934494','Answer (review)','','match',42,43,'',1);
INSERT INTO "audit_entry" VALUES(50,1,'task','2026-12-30 23:45:51.199408','Asked for 1 pair to be reviewed','','',NULL,NULL,'',1);
INSERT INTO "audit_entry" VALUES(51,1,'decision','2026-12-30 23:45:51.212944','Answer (review)','','match',43,44,'',1);
INSERT INTO "audit_entry" VALUES(52,1,'task','2026-12-30 23:45:51.471560','Asked for 1 pair to be reviewed','','',NULL,NULL,'',1);
INSERT INTO "audit_entry" VALUES(53,1,'decision','2026-12-30 23:45:51.482826','Answer (review)','','distinct',23,67,'',1);
INSERT INTO "audit_entry" VALUES(54,1,'task','2026-12-30 23:45:51.738658','Asked for 1 pair to be reviewed','','',NULL,NULL,'',1);
INSERT INTO "audit_entry" VALUES(55,1,'decision','2026-12-30 23:45:51.750177','Answer (review, scored 0.9919)','','unsure',12,73,'',1);
INSERT INTO "audit_entry" VALUES(56,1,'decision','2026-12-30 23:45:52.001876','Correction (search, scored 0.9991)','','match',22,61,'',1);
INSERT INTO "audit_entry" VALUES(57,1,'decision','2026-12-30 23:45:52.244652','Correction (search)','','distinct',31,45,'',1);
INSERT INTO "audit_entry" VALUES(58,1,'task','2026-12-30 23:45:52.497345','Asked for 1 pair to be reviewed','','',NULL,NULL,'',1);
INSERT INTO "audit_entry" VALUES(59,1,'task','2026-12-30 23:45:52.504230','Assigned task 15','none','steward',NULL,NULL,'',1);
INSERT INTO "audit_entry" VALUES(60,1,'task','2026-12-30 23:45:52.506065','Set the priority of task 15','normal','high',NULL,NULL,'',1);
INSERT INTO "audit_entry" VALUES(61,1,'export','2026-12-30 23:45:52.529378','Exported the crosswalk of run 3','','',NULL,NULL,'',1);
INSERT INTO "audit_entry" VALUES(62,1,'override','2026-12-30 23:45:52.545362','Override: name','the rules'' choice','a typed value (override 1)',NULL,NULL,'E6EB1DD1F69728DC',1);
INSERT INTO "audit_entry" VALUES(63,1,'override','2026-12-30 23:45:52.808074','Override: email','the rules'' choice','a member’s value (override 2)',NULL,NULL,'EDEDC371B14C27D6',1);
INSERT INTO "audit_entry" VALUES(64,1,'sample','2026-12-30 23:45:53.056006','Drew an audit sample','','seed 1 size 40 merge 9000',NULL,NULL,'',1);
INSERT INTO "audit_entry" VALUES(65,1,'export','2026-12-30 23:45:53.470857','Exported the crosswalk of run 3','','',NULL,NULL,'',1);
INSERT INTO "audit_entry" VALUES(66,1,'decision','2026-12-30 23:45:53.511239','Answer (audit, scored 0.8999)','','match',21,73,'',1);
INSERT INTO "audit_entry" VALUES(67,1,'decision','2026-12-30 23:45:53.562739','Answer (audit, scored 0.9655)','','match',47,76,'',1);
INSERT INTO "audit_entry" VALUES(68,1,'decision','2026-12-30 23:45:53.604894','Answer (audit, scored 0.3142)','','distinct',50,55,'',1);
INSERT INTO "audit_entry" VALUES(69,1,'decision','2026-12-30 23:45:53.657526','Answer (audit, scored 1)','','match',25,46,'',1);
INSERT INTO "audit_entry" VALUES(70,1,'decision','2026-12-30 23:45:53.786110','Answer (audit)','','distinct',50,76,'',1);
INSERT INTO "audit_entry" VALUES(71,1,'erasure','2026-12-30 23:45:54.067351','Asked to erase a record','kept','due',45,NULL,'',1);
INSERT INTO "audit_entry" VALUES(72,1,'run','2026-12-30 23:45:54.161917','Started run 4 (erasure)','run 3 published','run 4 going',NULL,NULL,'',1);
INSERT INTO "audit_entry" VALUES(73,1,'publication','2026-12-30 23:45:54.653944','Published run 4 (erasure)','run 3, rules version 7: 79 records, 54 entities','run 4, rules version 7: 78 records, 51 entities',NULL,NULL,'',1);
INSERT INTO "audit_entry" VALUES(74,1,'erasure','2026-12-30 23:45:54.804801','Erased a record','due','erased',45,NULL,'',1);
INSERT INTO "audit_entry" VALUES(75,1,'erasure','2026-12-30 23:45:54.895411','Asked to erase a record','kept','due',77,NULL,'',1);
INSERT INTO "audit_entry" VALUES(76,1,'run','2026-12-30 23:45:55.257475','Started run 5 (erasure)','run 4 published','run 5 going',NULL,NULL,'',1);
INSERT INTO "audit_entry" VALUES(77,1,'publication','2026-12-30 23:45:55.721347','Published run 5 (erasure)','run 4, rules version 7: 78 records, 51 entities','run 5, rules version 7: 77 records, 50 entities',NULL,NULL,'',1);
INSERT INTO "audit_entry" VALUES(78,1,'erasure','2026-12-30 23:45:55.902183','Erased a record','due','erased',77,NULL,'',1);
INSERT INTO "audit_entry" VALUES(79,1,'export','2026-12-30 23:45:55.927883','Exported the rules as they are being edited','','',NULL,NULL,'',1);
INSERT INTO "audit_entry" VALUES(80,1,'run','2026-12-30 23:45:56.055398','Started run 6 (what-if)','run 5 published','run 6 going',NULL,NULL,'',1);
INSERT INTO "audit_entry" VALUES(81,1,'export','2026-12-30 23:45:57.529769','Exported the crosswalk of run 5','','',NULL,NULL,'',1);
INSERT INTO "audit_entry" VALUES(82,1,'export','2026-12-30 23:45:57.654130','Exported the golden records of run 5','','',NULL,NULL,'',1);
INSERT INTO "audit_entry" VALUES(83,1,'export','2026-12-30 23:45:57.662634','Exported the crosswalk of run 5','','',NULL,NULL,'',1);
INSERT INTO "audit_entry" VALUES(84,1,'export','2026-12-30 23:45:57.673854','Exported labels as CSV','','35 labels',NULL,NULL,'',1);
INSERT INTO "audit_entry" VALUES(85,1,'export','2026-12-30 23:45:57.681142','Exported the output unique_rows of run 5','','',NULL,NULL,'',1);
INSERT INTO "audit_entry" VALUES(86,1,'export','2026-12-30 23:45:57.694101','Exported the audit log','','',NULL,NULL,'',1);
CREATE TABLE "auth_group" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "name" varchar(150) NOT NULL UNIQUE);
CREATE TABLE "auth_group_permissions" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "group_id" integer NOT NULL REFERENCES "auth_group" ("id") DEFERRABLE INITIALLY DEFERRED, "permission_id" integer NOT NULL REFERENCES "auth_permission" ("id") DEFERRABLE INITIALLY DEFERRED);
CREATE TABLE "auth_permission" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "content_type_id" integer NOT NULL REFERENCES "django_content_type" ("id") DEFERRABLE INITIALLY DEFERRED, "codename" varchar(100) NOT NULL, "name" varchar(255) NOT NULL);
INSERT INTO "auth_permission" VALUES(1,1,'add_permission','Can add permission');
INSERT INTO "auth_permission" VALUES(2,1,'change_permission','Can change permission');
INSERT INTO "auth_permission" VALUES(3,1,'delete_permission','Can delete permission');
INSERT INTO "auth_permission" VALUES(4,1,'view_permission','Can view permission');
INSERT INTO "auth_permission" VALUES(5,2,'add_group','Can add group');
INSERT INTO "auth_permission" VALUES(6,2,'change_group','Can change group');
INSERT INTO "auth_permission" VALUES(7,2,'delete_group','Can delete group');
INSERT INTO "auth_permission" VALUES(8,2,'view_group','Can view group');
INSERT INTO "auth_permission" VALUES(9,3,'add_contenttype','Can add content type');
INSERT INTO "auth_permission" VALUES(10,3,'change_contenttype','Can change content type');
INSERT INTO "auth_permission" VALUES(11,3,'delete_contenttype','Can delete content type');
INSERT INTO "auth_permission" VALUES(12,3,'view_contenttype','Can view content type');
INSERT INTO "auth_permission" VALUES(13,4,'add_session','Can add session');
INSERT INTO "auth_permission" VALUES(14,4,'change_session','Can change session');
INSERT INTO "auth_permission" VALUES(15,4,'delete_session','Can delete session');
INSERT INTO "auth_permission" VALUES(16,4,'view_session','Can view session');
INSERT INTO "auth_permission" VALUES(17,5,'add_accessattempt','Can add access attempt');
INSERT INTO "auth_permission" VALUES(18,5,'change_accessattempt','Can change access attempt');
INSERT INTO "auth_permission" VALUES(19,5,'delete_accessattempt','Can delete access attempt');
INSERT INTO "auth_permission" VALUES(20,5,'view_accessattempt','Can view access attempt');
INSERT INTO "auth_permission" VALUES(21,6,'add_accesslog','Can add access log');
INSERT INTO "auth_permission" VALUES(22,6,'change_accesslog','Can change access log');
INSERT INTO "auth_permission" VALUES(23,6,'delete_accesslog','Can delete access log');
INSERT INTO "auth_permission" VALUES(24,6,'view_accesslog','Can view access log');
INSERT INTO "auth_permission" VALUES(25,7,'add_accessfailurelog','Can add access failure');
INSERT INTO "auth_permission" VALUES(26,7,'change_accessfailurelog','Can change access failure');
INSERT INTO "auth_permission" VALUES(27,7,'delete_accessfailurelog','Can delete access failure');
INSERT INTO "auth_permission" VALUES(28,7,'view_accessfailurelog','Can view access failure');
INSERT INTO "auth_permission" VALUES(29,8,'add_accessattemptexpiration','Can add access attempt expiration');
INSERT INTO "auth_permission" VALUES(30,8,'change_accessattemptexpiration','Can change access attempt expiration');
INSERT INTO "auth_permission" VALUES(31,8,'delete_accessattemptexpiration','Can delete access attempt expiration');
INSERT INTO "auth_permission" VALUES(32,8,'view_accessattemptexpiration','Can view access attempt expiration');
INSERT INTO "auth_permission" VALUES(33,9,'add_user','Can add user');
INSERT INTO "auth_permission" VALUES(34,9,'change_user','Can change user');
INSERT INTO "auth_permission" VALUES(35,9,'delete_user','Can delete user');
INSERT INTO "auth_permission" VALUES(36,9,'view_user','Can view user');
INSERT INTO "auth_permission" VALUES(37,10,'add_token','Can add token');
INSERT INTO "auth_permission" VALUES(38,10,'change_token','Can change token');
INSERT INTO "auth_permission" VALUES(39,10,'delete_token','Can delete token');
INSERT INTO "auth_permission" VALUES(40,10,'view_token','Can view token');
INSERT INTO "auth_permission" VALUES(41,11,'add_entry','Can add entry');
INSERT INTO "auth_permission" VALUES(42,11,'change_entry','Can change entry');
INSERT INTO "auth_permission" VALUES(43,11,'delete_entry','Can delete entry');
INSERT INTO "auth_permission" VALUES(44,11,'view_entry','Can view entry');
INSERT INTO "auth_permission" VALUES(45,12,'add_lane','Can add lane');
INSERT INTO "auth_permission" VALUES(46,12,'change_lane','Can change lane');
INSERT INTO "auth_permission" VALUES(47,12,'delete_lane','Can delete lane');
INSERT INTO "auth_permission" VALUES(48,12,'view_lane','Can view lane');
INSERT INTO "auth_permission" VALUES(49,13,'add_job','Can add job');
INSERT INTO "auth_permission" VALUES(50,13,'change_job','Can change job');
INSERT INTO "auth_permission" VALUES(51,13,'delete_job','Can delete job');
INSERT INTO "auth_permission" VALUES(52,13,'view_job','Can view job');
INSERT INTO "auth_permission" VALUES(53,14,'add_step','Can add step');
INSERT INTO "auth_permission" VALUES(54,14,'change_step','Can change step');
INSERT INTO "auth_permission" VALUES(55,14,'delete_step','Can delete step');
INSERT INTO "auth_permission" VALUES(56,14,'view_step','Can view step');
INSERT INTO "auth_permission" VALUES(57,15,'add_campaign','Can add campaign');
INSERT INTO "auth_permission" VALUES(58,15,'change_campaign','Can change campaign');
INSERT INTO "auth_permission" VALUES(59,15,'delete_campaign','Can delete campaign');
INSERT INTO "auth_permission" VALUES(60,15,'view_campaign','Can view campaign');
INSERT INTO "auth_permission" VALUES(61,16,'add_member','Can add member');
INSERT INTO "auth_permission" VALUES(62,16,'change_member','Can change member');
INSERT INTO "auth_permission" VALUES(63,16,'delete_member','Can delete member');
INSERT INTO "auth_permission" VALUES(64,16,'view_member','Can view member');
INSERT INTO "auth_permission" VALUES(65,17,'add_rulesetversion','Can add rule set version');
INSERT INTO "auth_permission" VALUES(66,17,'change_rulesetversion','Can change rule set version');
INSERT INTO "auth_permission" VALUES(67,17,'delete_rulesetversion','Can delete rule set version');
INSERT INTO "auth_permission" VALUES(68,17,'view_rulesetversion','Can view rule set version');
INSERT INTO "auth_permission" VALUES(69,18,'add_load','Can add load');
INSERT INTO "auth_permission" VALUES(70,18,'change_load','Can change load');
INSERT INTO "auth_permission" VALUES(71,18,'delete_load','Can delete load');
INSERT INTO "auth_permission" VALUES(72,18,'view_load','Can view load');
INSERT INTO "auth_permission" VALUES(73,19,'add_source','Can add source');
INSERT INTO "auth_permission" VALUES(74,19,'change_source','Can change source');
INSERT INTO "auth_permission" VALUES(75,19,'delete_source','Can delete source');
INSERT INTO "auth_permission" VALUES(76,19,'view_source','Can view source');
INSERT INTO "auth_permission" VALUES(77,20,'add_record','Can add record');
INSERT INTO "auth_permission" VALUES(78,20,'change_record','Can change record');
INSERT INTO "auth_permission" VALUES(79,20,'delete_record','Can delete record');
INSERT INTO "auth_permission" VALUES(80,20,'view_record','Can view record');
INSERT INTO "auth_permission" VALUES(81,21,'add_tombstone','Can add tombstone');
INSERT INTO "auth_permission" VALUES(82,21,'change_tombstone','Can change tombstone');
INSERT INTO "auth_permission" VALUES(83,21,'delete_tombstone','Can delete tombstone');
INSERT INTO "auth_permission" VALUES(84,21,'view_tombstone','Can view tombstone');
INSERT INTO "auth_permission" VALUES(85,22,'add_recordversion','Can add record version');
INSERT INTO "auth_permission" VALUES(86,22,'change_recordversion','Can change record version');
INSERT INTO "auth_permission" VALUES(87,22,'delete_recordversion','Can delete record version');
INSERT INTO "auth_permission" VALUES(88,22,'view_recordversion','Can view record version');
INSERT INTO "auth_permission" VALUES(89,23,'add_run','Can add run');
INSERT INTO "auth_permission" VALUES(90,23,'change_run','Can change run');
INSERT INTO "auth_permission" VALUES(91,23,'delete_run','Can delete run');
INSERT INTO "auth_permission" VALUES(92,23,'view_run','Can view run');
INSERT INTO "auth_permission" VALUES(93,24,'add_publication','Can add publication');
INSERT INTO "auth_permission" VALUES(94,24,'change_publication','Can change publication');
INSERT INTO "auth_permission" VALUES(95,24,'delete_publication','Can delete publication');
INSERT INTO "auth_permission" VALUES(96,24,'view_publication','Can view publication');
INSERT INTO "auth_permission" VALUES(97,25,'add_pair','Can add pair');
INSERT INTO "auth_permission" VALUES(98,25,'change_pair','Can change pair');
INSERT INTO "auth_permission" VALUES(99,25,'delete_pair','Can delete pair');
INSERT INTO "auth_permission" VALUES(100,25,'view_pair','Can view pair');
INSERT INTO "auth_permission" VALUES(101,26,'add_action','Can add action');
INSERT INTO "auth_permission" VALUES(102,26,'change_action','Can change action');
INSERT INTO "auth_permission" VALUES(103,26,'delete_action','Can delete action');
INSERT INTO "auth_permission" VALUES(104,26,'view_action','Can view action');
INSERT INTO "auth_permission" VALUES(105,27,'add_decision','Can add decision');
INSERT INTO "auth_permission" VALUES(106,27,'change_decision','Can change decision');
INSERT INTO "auth_permission" VALUES(107,27,'delete_decision','Can delete decision');
INSERT INTO "auth_permission" VALUES(108,27,'view_decision','Can view decision');
INSERT INTO "auth_permission" VALUES(109,28,'add_label','Can add label');
INSERT INTO "auth_permission" VALUES(110,28,'change_label','Can change label');
INSERT INTO "auth_permission" VALUES(111,28,'delete_label','Can delete label');
INSERT INTO "auth_permission" VALUES(112,28,'view_label','Can view label');
INSERT INTO "auth_permission" VALUES(113,29,'add_entityid','Can add entity id');
INSERT INTO "auth_permission" VALUES(114,29,'change_entityid','Can change entity id');
INSERT INTO "auth_permission" VALUES(115,29,'delete_entityid','Can delete entity id');
INSERT INTO "auth_permission" VALUES(116,29,'view_entityid','Can view entity id');
INSERT INTO "auth_permission" VALUES(117,30,'add_generation','Can add generation');
INSERT INTO "auth_permission" VALUES(118,30,'change_generation','Can change generation');
INSERT INTO "auth_permission" VALUES(119,30,'delete_generation','Can delete generation');
INSERT INTO "auth_permission" VALUES(120,30,'view_generation','Can view generation');
INSERT INTO "auth_permission" VALUES(121,31,'add_goldenrecord','Can add golden record');
INSERT INTO "auth_permission" VALUES(122,31,'change_goldenrecord','Can change golden record');
INSERT INTO "auth_permission" VALUES(123,31,'delete_goldenrecord','Can delete golden record');
INSERT INTO "auth_permission" VALUES(124,31,'view_goldenrecord','Can view golden record');
INSERT INTO "auth_permission" VALUES(125,32,'add_membership','Can add membership');
INSERT INTO "auth_permission" VALUES(126,32,'change_membership','Can change membership');
INSERT INTO "auth_permission" VALUES(127,32,'delete_membership','Can delete membership');
INSERT INTO "auth_permission" VALUES(128,32,'view_membership','Can view membership');
INSERT INTO "auth_permission" VALUES(129,33,'add_override','Can add override');
INSERT INTO "auth_permission" VALUES(130,33,'change_override','Can change override');
INSERT INTO "auth_permission" VALUES(131,33,'delete_override','Can delete override');
INSERT INTO "auth_permission" VALUES(132,33,'view_override','Can view override');
INSERT INTO "auth_permission" VALUES(133,34,'add_task','Can add task');
INSERT INTO "auth_permission" VALUES(134,34,'change_task','Can change task');
INSERT INTO "auth_permission" VALUES(135,34,'delete_task','Can delete task');
INSERT INTO "auth_permission" VALUES(136,34,'view_task','Can view task');
INSERT INTO "auth_permission" VALUES(137,35,'add_skip','Can add skip');
INSERT INTO "auth_permission" VALUES(138,35,'change_skip','Can change skip');
INSERT INTO "auth_permission" VALUES(139,35,'delete_skip','Can delete skip');
INSERT INTO "auth_permission" VALUES(140,35,'view_skip','Can view skip');
INSERT INTO "auth_permission" VALUES(141,36,'add_comment','Can add comment');
INSERT INTO "auth_permission" VALUES(142,36,'change_comment','Can change comment');
INSERT INTO "auth_permission" VALUES(143,36,'delete_comment','Can delete comment');
INSERT INTO "auth_permission" VALUES(144,36,'view_comment','Can view comment');
INSERT INTO "auth_permission" VALUES(145,37,'add_answer','Can add answer');
INSERT INTO "auth_permission" VALUES(146,37,'change_answer','Can change answer');
INSERT INTO "auth_permission" VALUES(147,37,'delete_answer','Can delete answer');
INSERT INTO "auth_permission" VALUES(148,37,'view_answer','Can view answer');
INSERT INTO "auth_permission" VALUES(149,38,'add_teaching','Can add teaching');
INSERT INTO "auth_permission" VALUES(150,38,'change_teaching','Can change teaching');
INSERT INTO "auth_permission" VALUES(151,38,'delete_teaching','Can delete teaching');
INSERT INTO "auth_permission" VALUES(152,38,'view_teaching','Can view teaching');
INSERT INTO "auth_permission" VALUES(153,39,'add_draft','Can add draft');
INSERT INTO "auth_permission" VALUES(154,39,'change_draft','Can change draft');
INSERT INTO "auth_permission" VALUES(155,39,'delete_draft','Can delete draft');
INSERT INTO "auth_permission" VALUES(156,39,'view_draft','Can view draft');
INSERT INTO "auth_permission" VALUES(157,40,'add_join','Can add join');
INSERT INTO "auth_permission" VALUES(158,40,'change_join','Can change join');
INSERT INTO "auth_permission" VALUES(159,40,'delete_join','Can delete join');
INSERT INTO "auth_permission" VALUES(160,40,'view_join','Can view join');
INSERT INTO "auth_permission" VALUES(161,41,'add_misscheck','Can add miss check');
INSERT INTO "auth_permission" VALUES(162,41,'change_misscheck','Can change miss check');
INSERT INTO "auth_permission" VALUES(163,41,'delete_misscheck','Can delete miss check');
INSERT INTO "auth_permission" VALUES(164,41,'view_misscheck','Can view miss check');
INSERT INTO "auth_permission" VALUES(165,42,'add_sample','Can add sample');
INSERT INTO "auth_permission" VALUES(166,42,'change_sample','Can change sample');
INSERT INTO "auth_permission" VALUES(167,42,'delete_sample','Can delete sample');
INSERT INTO "auth_permission" VALUES(168,42,'view_sample','Can view sample');
INSERT INTO "auth_permission" VALUES(169,43,'add_draw','Can add draw');
INSERT INTO "auth_permission" VALUES(170,43,'change_draw','Can change draw');
INSERT INTO "auth_permission" VALUES(171,43,'delete_draw','Can delete draw');
INSERT INTO "auth_permission" VALUES(172,43,'view_draw','Can view draw');
INSERT INTO "auth_permission" VALUES(173,44,'add_miss','Can add miss');
INSERT INTO "auth_permission" VALUES(174,44,'change_miss','Can change miss');
INSERT INTO "auth_permission" VALUES(175,44,'delete_miss','Can delete miss');
INSERT INTO "auth_permission" VALUES(176,44,'view_miss','Can view miss');
CREATE TABLE "axes_accessattempt" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "user_agent" varchar(255) NOT NULL, "ip_address" char(39) NULL, "username" varchar(255) NULL, "http_accept" varchar(1025) NOT NULL, "path_info" varchar(255) NOT NULL, "attempt_time" datetime NOT NULL, "get_data" text NOT NULL, "post_data" text NOT NULL, "failures_since_start" integer unsigned NOT NULL CHECK ("failures_since_start" >= 0));
CREATE TABLE "axes_accessattemptexpiration" ("access_attempt_id" integer NOT NULL PRIMARY KEY REFERENCES "axes_accessattempt" ("id") DEFERRABLE INITIALLY DEFERRED, "expires_at" datetime NOT NULL);
CREATE TABLE "axes_accessfailurelog" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "user_agent" varchar(255) NOT NULL, "ip_address" char(39) NULL, "username" varchar(255) NULL, "http_accept" varchar(1025) NOT NULL, "path_info" varchar(255) NOT NULL, "attempt_time" datetime NOT NULL, "locked_out" bool NOT NULL);
CREATE TABLE "axes_accesslog" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "user_agent" varchar(255) NOT NULL, "ip_address" char(39) NULL, "username" varchar(255) NULL, "http_accept" varchar(1025) NOT NULL, "path_info" varchar(255) NOT NULL, "attempt_time" datetime NOT NULL, "logout_time" datetime NULL, "session_hash" varchar(64) NOT NULL);
CREATE TABLE "campaigns_campaign" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "name" varchar(100) NOT NULL, "mode" varchar(10) NOT NULL, "needs_validation" bool NOT NULL, "double_percent" smallint unsigned NOT NULL CHECK ("double_percent" >= 0), "lease_minutes" smallint unsigned NOT NULL CHECK ("lease_minutes" >= 0), "golden_columns" text NOT NULL CHECK ((JSON_VALID("golden_columns") OR "golden_columns" IS NULL)), "created_at" datetime NOT NULL, "archived_at" datetime NULL, "deletion_id" bigint NULL UNIQUE REFERENCES "jobs_job" ("id") DEFERRABLE INITIALLY DEFERRED);
INSERT INTO "campaigns_campaign" VALUES(1,'Suppliers','dedupe',0,0,15,'[]','2026-12-30 23:45:43.192937',NULL,NULL);
CREATE TABLE "campaigns_member" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "role" varchar(10) NOT NULL, "campaign_id" bigint NOT NULL REFERENCES "campaigns_campaign" ("id") DEFERRABLE INITIALLY DEFERRED, "user_id" bigint NOT NULL REFERENCES "accounts_user" ("id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "one_role_a_campaign" UNIQUE ("campaign_id", "user_id"));
INSERT INTO "campaigns_member" VALUES(1,'owner',1,1);
INSERT INTO "campaigns_member" VALUES(2,'steward',1,2);
CREATE TABLE "campaigns_rulesetversion" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "number" integer unsigned NOT NULL CHECK ("number" >= 0), "yaml" text NOT NULL, "note" varchar(200) NOT NULL, "created_at" datetime NOT NULL, "author_id" bigint NULL REFERENCES "accounts_user" ("id") DEFERRABLE INITIALLY DEFERRED, "campaign_id" bigint NOT NULL REFERENCES "campaigns_campaign" ("id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "one_rule_set_a_number" UNIQUE ("campaign_id", "number"));
INSERT INTO "campaigns_rulesetversion" VALUES(1,1,'format: 1
mode: dedupe
columns: {key: id}
fields:
- {name: name, type: company_name}
- {name: street, type: street}
- {name: postcode, type: postcode}
- {name: phone, type: phone}
- {name: email, type: email}
- {name: vat_number, type: identifier}
blocking:
  passes:
  - name: rarest word of name
    key:
    - {field: name, take: rare_token}
  - name: street
    key:
    - {field: street}
  - name: most similar
    method: nearest
    key:
    - {field: name}
    - {field: email}
    - {field: vat_number}
    - {field: street}
    - {field: phone}
    - {field: postcode}
    neighbours: 20
rules:
- name: name and contact details
  kind: conditions
  score: 0.99
  compare:
  - {field: name, min_similarity: 0.85}
  groups:
  - require: any
    compare:
    - {field: phone}
    - {field: email}
    - {field: vat_number}
- name: all fields
  compare:
  - {field: name, method: word_by_word, weight: 5.0, missing: ignore}
  - {field: street, method: qgram, weight: 3.0, missing: ignore}
  - {field: postcode, method: normalised_exact, missing: ignore}
  - {field: phone, method: phone, weight: 3.0, missing: ignore}
  - {field: email, method: email, weight: 4.0, missing: ignore}
  - {field: vat_number, method: normalised_exact, weight: 4.0, missing: ignore}
  min_evidence: 0.4
- name: name and one more field
  kind: conditions
  score: 0.85
  compare:
  - {field: name, min_similarity: 0.75}
  groups:
  - require: any
    compare:
    - {field: street, min_similarity: 0.85}
    - {field: phone}
    - {field: email}
    - {field: vat_number}
vetoes:
- {field: name.numerals}
- {field: vat_number}
thresholds: {merge: 0.95, review: 0.85, floor: 0.3}
survivorship: {fill_gaps: true}
','Proposed from the data','2026-12-30 23:45:44.543965',NULL,1);
INSERT INTO "campaigns_rulesetversion" VALUES(2,2,'format: 1
mode: dedupe
sources:
- {name: erp, key: id}
fields:
- {name: name, type: company_name}
- {name: street, type: street}
- {name: postcode, type: postcode}
- {name: phone, type: phone}
- {name: email, type: email}
- {name: vat_number, type: identifier}
blocking:
  passes:
  - name: rarest word of name
    key:
    - {field: name, take: rare_token}
  - name: street
    key:
    - {field: street}
  - name: most similar
    method: nearest
    key:
    - {field: name}
    - {field: email}
    - {field: vat_number}
    - {field: street}
    - {field: phone}
    - {field: postcode}
    neighbours: 20
rules:
- name: name and contact details
  kind: conditions
  score: 0.99
  compare:
  - {field: name, min_similarity: 0.85}
  groups:
  - require: any
    compare:
    - {field: phone}
    - {field: email}
    - {field: vat_number}
- name: all fields
  compare:
  - {field: name, method: word_by_word, weight: 5.0, missing: ignore}
  - {field: street, method: qgram, weight: 3.0, missing: ignore}
  - {field: postcode, method: normalised_exact, missing: ignore}
  - {field: phone, method: phone, weight: 3.0, missing: ignore}
  - {field: email, method: email, weight: 4.0, missing: ignore}
  - {field: vat_number, method: normalised_exact, weight: 4.0, missing: ignore}
  min_evidence: 0.4
- name: name and one more field
  kind: conditions
  score: 0.85
  compare:
  - {field: name, min_similarity: 0.75}
  groups:
  - require: any
    compare:
    - {field: street, min_similarity: 0.85}
    - {field: phone}
    - {field: email}
    - {field: vat_number}
vetoes:
- {field: name.numerals}
- {field: vat_number}
thresholds: {merge: 0.95, review: 0.85, floor: 0.3}
survivorship: {fill_gaps: true}
','Took in the columns of crm.csv','2026-12-30 23:45:44.832819',NULL,1);
INSERT INTO "campaigns_rulesetversion" VALUES(3,3,'format: 1
mode: dedupe
sources:
- {name: erp, key: id}
fields:
- {name: street, type: street}
- {name: postcode, type: postcode}
- {name: phone, type: phone}
- {name: email, type: email}
- {name: vat_number, type: identifier}
blocking:
  passes:
  - name: postcode
    key:
    - {field: postcode}
  - name: phone
    key:
    - {field: phone.local}
  - name: street
    key:
    - {field: street}
  - name: most similar
    method: nearest
    key:
    - {field: email}
    - {field: vat_number}
    - {field: street}
    - {field: phone}
    - {field: postcode}
    neighbours: 20
rules:
- name: all fields
  compare:
  - {field: street, method: qgram, weight: 3.0, missing: ignore}
  - {field: postcode, method: normalised_exact, missing: ignore}
  - {field: phone, method: phone, weight: 3.0, missing: ignore}
  - {field: email, method: email, weight: 4.0, missing: ignore}
  - {field: vat_number, method: normalised_exact, weight: 4.0, missing: ignore}
  min_evidence: 0.53
- name: one telling field
  kind: conditions
  score: 0.85
  groups:
  - require: any
    compare:
    - {field: phone}
    - {field: email}
    - {field: vat_number}
vetoes:
- {field: vat_number}
thresholds: {merge: 0.95, review: 0.85, floor: 0.3}
survivorship: {fill_gaps: true}
','Proposed from the data','2026-12-30 23:45:45.345021',NULL,1);
INSERT INTO "campaigns_rulesetversion" VALUES(4,4,'format: 1
mode: dedupe
sources:
- {name: erp, key: id}
- name: crm
  rename: {company: name}
fields:
- {name: name, type: company_name}
- {name: street, type: street}
- {name: postcode, type: postcode}
- {name: phone, type: phone}
- name: tax_id
  columns: [vat_number]
  type: identifier
blocking:
  passes:
  - name: postcode
    key:
    - {field: postcode}
  - name: start of name
    key:
    - {field: name, take: prefix, length: 3}
rules:
- name: learned
  kind: learned
  compare:
  - {field: name}
  - {field: street}
  - {field: postcode}
  - {field: phone}
  - {field: tax_id}
  trees: 3
vetoes:
- {field: tax_id}
thresholds: {merge: 0.9, review: 0.2, floor: 0.3}
survivorship:
  record: [most_trusted_source]
  fill_gaps: true
  source_ranking: [erp, crm]
','','2026-12-30 23:45:45.521681',1,1);
INSERT INTO "campaigns_rulesetversion" VALUES(5,5,'format: 1
mode: dedupe
sources:
- {name: erp, key: id}
- name: crm
  rename: {company: name}
fields:
- {name: name, type: company_name}
- {name: street, type: street}
- {name: postcode, type: postcode}
- {name: phone, type: phone}
- name: tax_id
  columns: [vat_number]
  type: identifier
blocking:
  passes:
  - name: postcode
    key:
    - {field: postcode}
  - name: start of name
    key:
    - {field: name, take: prefix, length: 3}
rules:
- name: learned
  kind: learned
  compare:
  - {field: name}
  - {field: street}
  - {field: postcode}
  - {field: phone}
  - {field: tax_id}
  trees: 3
  model: {format: 1, fitted_to: maf4353c2c246558c, link: false, comparisons: 5, labels: 0, trees: 0, numbers: eJwLWN57gIHhw8H6yOYDggxaByJ7N9vHa7c7gHCRymyHH+dvgrGIuemBr26sB/4zcTmIfUl1sHpe76D/tsfhUstWB2eRmw7MPR4Hri7QOlAYF7Hf722qQ9GD
      eofTL3scauSmOaTtvO2Q2atyABn/5lLcv35hssOc7zUO/z32Oiy7a3MAhNlePt+fWi/h0Flk5LA21ceB/3ycw/V16xxs68ztFwWY25+J9bLfcMDcfommk73q
      8RMOl55ucqg5ud/hJsc0B//EHgcGhgb7kYr7d0gMuBuQ8YFO7gF3wygeCAwC6HwwAOVPID4AxAyODAwKQOwAxAlA3ADEE4B4ARBvAOIDQHwBiB8A8QcgZnBi
      YOAAYgEglgBiBSDWAGIDILYA4ob9qLjKhb6YkP2wMBleAAAhrj5r}
vetoes:
- {field: tax_id}
thresholds: {merge: 0.9, review: 0.2, floor: 0.3}
survivorship:
  record: [most_trusted_source]
  fill_gaps: true
  source_ranking: [erp, crm]
','Fitted by run 1','2026-12-30 23:45:46.083665',NULL,1);
INSERT INTO "campaigns_rulesetversion" VALUES(6,6,'format: 1
mode: dedupe
sources:
- {name: erp, key: id}
- name: crm
  rename: {company: name}
fields:
- {name: name, type: company_name}
- {name: street, type: street}
- {name: postcode, type: postcode}
- {name: phone, type: phone}
- name: tax_id
  columns: [vat_number]
  type: identifier
blocking:
  passes:
  - name: postcode
    key:
    - {field: postcode}
  - name: start of name
    key:
    - {field: name, take: prefix, length: 3}
rules:
- name: learned
  kind: learned
  compare:
  - {field: name}
  - {field: street}
  - {field: postcode}
  - {field: phone}
  - {field: tax_id}
  trees: 3
vetoes:
- {field: tax_id}
thresholds: {merge: 0.9, review: 0.2, floor: 0.3}
survivorship:
  record: [most_trusted_source]
  fill_gaps: true
  source_ranking: [erp, crm]
','To be fitted with the labels','2026-12-30 23:45:48.778124',1,1);
INSERT INTO "campaigns_rulesetversion" VALUES(7,7,'format: 1
mode: dedupe
sources:
- {name: erp, key: id}
- name: crm
  rename: {company: name}
fields:
- {name: name, type: company_name}
- {name: street, type: street}
- {name: postcode, type: postcode}
- {name: phone, type: phone}
- name: tax_id
  columns: [vat_number]
  type: identifier
blocking:
  passes:
  - name: postcode
    key:
    - {field: postcode}
  - name: start of name
    key:
    - {field: name, take: prefix, length: 3}
rules:
- name: learned
  kind: learned
  compare:
  - {field: name}
  - {field: street}
  - {field: postcode}
  - {field: phone}
  - {field: tax_id}
  trees: 3
  model: {format: 1, fitted_to: maf4353c2c246558c, link: false, comparisons: 5, labels: 24, trees: 3, numbers: eJztmQlUE0cYgINSJcil4lNECooVsKB4NewuZGd3rVC8qAciaqUCFQ/UegAeGFqroGCLeNRKRVB5ipZWoFhMhSw+D4qi1NYTpSjylKpcoqBS6c4mi0kMAcQQ
      D/73vjfZzcw//8x/zORl4Z6NNI9Xkb1r3ho6tsaWttp5Ah9nEw4gn1vFAt3cKyx7o0fQleG6dMCgHkC/1B8MuiYCSbejwBhROsg0ugKGlLrR/Ufb0i4bpkqO
      FvuDoosi0KEkCqSZbQM7fy0Awun9aXmuYjaS9Sd9gP+OADCq4HcgdHahIe52tyQ1LhbAfIgA4P0/BQkbfUFfoxRgvkqA7/YQ4GdmuOOetADfa0fiR87mgDGP
      U0HMKQnIW7QZeMZ+C3i8MPxd5cfTvbRugzz7Yrto3YZ2tAEU5WdWYH4y0Aw8gsezYgAMPgxhDNEM8QyHGGiGfIYihgoGHsnj6TGYMPRisGKwZXBkcGIIkyiy
      YmTbon7+VXeBc4ezYXikiREWZ5eETdqcgL3XJVE8d0VPzNBnCgY3JzAhAtkSPR6L22aJ3qsUo0eqO2YsGl+EdOxcj0JEX0074pfQWYwd5zs/9LuB5d05jHXx
      ysbKHHGsvNgEqxuGoLvML6KJQfZY2o0CdGCqEKsLcsU8N6Wj2C+J4tQ7KzC72cHYbXsvtq2YU4fOuqKDRfaek5G/zhXzLTLFoqdYsG3QU0/E7M/F4qeuW1Cn
      Ja6IKV+gxG9OEKmfOExJacsJ9DXnY1UC/bifkPoQAKVYaULsmTHDof+J57p8ZDEDpQ/ZfF0tFRPZHGwcq7ArHkjXwq3JVIO2tJVcVuNHdeJGSsdyOtxkMQJj
      w+0t2Je3USpk/rJthn+43N8OxwDpOy6P44FiP3lpLCciCPX5AmPIvgVxA9fQmjgrAs/3weol4r8pYdcq06+8R20tjm9gPjbEHWP7mDfQfk2JlexepWnJIaTE
      y/J2uJwPppPSWlCrwg72jOTqBk96tkQ3w94cWR/23kBI74Pycll2tsAapqk7AKwJUA7J7qr5auzmcrqW68fYNJJsG9+8SoH+uSNnM/cZrsmjFWuJUDEWxhHU
      yZ4jpPS+Rcv8rYka3C6K4iX7TaVK4G+wjAYfDKpHKYieUSwpHOFJ1eb1heNoyPbKPJBjc4PO1rsn4d7J88PVVVSunTPt4JBJCn7eh880yH2hT2N86BlCGXy9
      jAoMv8U+p259Rh6RRNMf7+7Jzh8wTUI0V1dL+eKgOdse7bcWKH9XEqVPufXMxO3qC+koryA8cXAJnXJqA9kS/a8jKwfMooyjDbNaOi5k4ijqao9kdv2P9SeR
      3VIcKNOCKmLa6PHAa7UDpe11tfMiEVuDWL/ULAht0j81X5pTkJMO1tnl5Y7su001WWw79/sInOunG/aZQg54zVypUveaEB3ceJ9Ho/kizkKoeV2Dmx03a83m
      Ue5+di8dZ7b9HoBz5ePY8aWLSkBr91aZ+xsGU4SvJau/IIGv1Trh2gx/v25sGILRfgbx9LLY7oTZuj5vnP2a4vpCfeLvc7Uqz91XiXeVOwUhz88AT0bPpCR5
      tg0+CBM+Iiu3XKBnGS14Ia4vhpoBh4FP8dCJ1uyzx198ie+4ZLyp+cp2BbL6g4tjhNVpfNrbuauCz6dHuZGTbw/FO3dzI2srDmskny6ZdGDvFpuGzQaVoaWS
      pzHvNzrP5AAL9jtjs82Ed90lwiXuG3B9fyAV6nD+ldulScI9dIkBugYNe+1ywIr9/EfmMSK8alD2y+pNJsRC5XdWUz4iky0jab0Bp+nvInXx48geyU9+5cRN
      z5vC1cgxre/F284Zy36UyFr1WTC4UyjlxauTz1MF8R4Vh8hzbimOqkPiz0eyYlKRbss3Cs5PWIrkr09AIQe366A2SflI9NAAZOAaYzSp03JUv3w9eq2PMdrR
      eR26Y7EuCudLos8ikLFEOAo5lFDGskznLktNhgumDsNcGpXHvDJXAf1nKU7qqCmMF77LfGIfjL/LnPg3VKtMeyJSi/z/sO+XifA0GQfrRfj1ZyI1/+FKOTxd
      pID7AUW0HX/apr66t5O7IR8V3i9la9fUiVlIgbBKgF8wQ5MLo1CuPnFwdVK5XjUGV8cao6n6pmm0nX/aZuwDkQJPHiqiKh8n1Etbk/rW55+268+Y1ScQX56u
      AMa0/7bdCDy3ubMbAnNDHdx5/7JIAsRsTnH3CeX8SP9gHUuxXiHC/8cRzezPR10PdG042+dndEIt3buje7zTWD0jy4TokpBSBN4x4H0gcUQ6YjHDsSEfX8iB
      16AGtZ//2qOl+atMa/NPuR4oY/2flMtVIlzvkQifz9ScuY+arjvykOUivFe1CO+kol79DxrrNMM=}
vetoes:
- {field: tax_id}
thresholds: {merge: 0.9, review: 0.2, floor: 0.3}
survivorship:
  record: [most_trusted_source]
  fill_gaps: true
  source_ranking: [erp, crm]
','Fitted by run 3','2026-12-30 23:45:50.176992',NULL,1);
CREATE TABLE "django_content_type" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "app_label" varchar(100) NOT NULL, "model" varchar(100) NOT NULL);
INSERT INTO "django_content_type" VALUES(1,'auth','permission');
INSERT INTO "django_content_type" VALUES(2,'auth','group');
INSERT INTO "django_content_type" VALUES(3,'contenttypes','contenttype');
INSERT INTO "django_content_type" VALUES(4,'sessions','session');
INSERT INTO "django_content_type" VALUES(5,'axes','accessattempt');
INSERT INTO "django_content_type" VALUES(6,'axes','accesslog');
INSERT INTO "django_content_type" VALUES(7,'axes','accessfailurelog');
INSERT INTO "django_content_type" VALUES(8,'axes','accessattemptexpiration');
INSERT INTO "django_content_type" VALUES(9,'accounts','user');
INSERT INTO "django_content_type" VALUES(10,'accounts','token');
INSERT INTO "django_content_type" VALUES(11,'audit','entry');
INSERT INTO "django_content_type" VALUES(12,'jobs','lane');
INSERT INTO "django_content_type" VALUES(13,'jobs','job');
INSERT INTO "django_content_type" VALUES(14,'jobs','step');
INSERT INTO "django_content_type" VALUES(15,'campaigns','campaign');
INSERT INTO "django_content_type" VALUES(16,'campaigns','member');
INSERT INTO "django_content_type" VALUES(17,'campaigns','rulesetversion');
INSERT INTO "django_content_type" VALUES(18,'sources','load');
INSERT INTO "django_content_type" VALUES(19,'sources','source');
INSERT INTO "django_content_type" VALUES(20,'sources','record');
INSERT INTO "django_content_type" VALUES(21,'sources','tombstone');
INSERT INTO "django_content_type" VALUES(22,'sources','recordversion');
INSERT INTO "django_content_type" VALUES(23,'runs','run');
INSERT INTO "django_content_type" VALUES(24,'runs','publication');
INSERT INTO "django_content_type" VALUES(25,'runs','pair');
INSERT INTO "django_content_type" VALUES(26,'labels','action');
INSERT INTO "django_content_type" VALUES(27,'labels','decision');
INSERT INTO "django_content_type" VALUES(28,'labels','label');
INSERT INTO "django_content_type" VALUES(29,'entities','entityid');
INSERT INTO "django_content_type" VALUES(30,'entities','generation');
INSERT INTO "django_content_type" VALUES(31,'entities','goldenrecord');
INSERT INTO "django_content_type" VALUES(32,'entities','membership');
INSERT INTO "django_content_type" VALUES(33,'entities','override');
INSERT INTO "django_content_type" VALUES(34,'review','task');
INSERT INTO "django_content_type" VALUES(35,'review','skip');
INSERT INTO "django_content_type" VALUES(36,'review','comment');
INSERT INTO "django_content_type" VALUES(37,'review','answer');
INSERT INTO "django_content_type" VALUES(38,'teaching','teaching');
INSERT INTO "django_content_type" VALUES(39,'editor','draft');
INSERT INTO "django_content_type" VALUES(40,'joins','join');
INSERT INTO "django_content_type" VALUES(41,'quality','misscheck');
INSERT INTO "django_content_type" VALUES(42,'quality','sample');
INSERT INTO "django_content_type" VALUES(43,'quality','draw');
INSERT INTO "django_content_type" VALUES(44,'quality','miss');
CREATE TABLE "django_migrations" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "app" varchar(255) NOT NULL, "name" varchar(255) NOT NULL, "applied" datetime NOT NULL);
INSERT INTO "django_migrations" VALUES(1,'contenttypes','0001_initial','2026-12-30 23:45:41.721087');
INSERT INTO "django_migrations" VALUES(2,'contenttypes','0002_remove_content_type_name','2026-12-30 23:45:41.725458');
INSERT INTO "django_migrations" VALUES(3,'auth','0001_initial','2026-12-30 23:45:41.732328');
INSERT INTO "django_migrations" VALUES(4,'auth','0002_alter_permission_name_max_length','2026-12-30 23:45:41.736082');
INSERT INTO "django_migrations" VALUES(5,'auth','0003_alter_user_email_max_length','2026-12-30 23:45:41.739039');
INSERT INTO "django_migrations" VALUES(6,'auth','0004_alter_user_username_opts','2026-12-30 23:45:41.741930');
INSERT INTO "django_migrations" VALUES(7,'auth','0005_alter_user_last_login_null','2026-12-30 23:45:41.744768');
INSERT INTO "django_migrations" VALUES(8,'auth','0006_require_contenttypes_0002','2026-12-30 23:45:41.745449');
INSERT INTO "django_migrations" VALUES(9,'auth','0007_alter_validators_add_error_messages','2026-12-30 23:45:41.747955');
INSERT INTO "django_migrations" VALUES(10,'auth','0008_alter_user_username_max_length','2026-12-30 23:45:41.750538');
INSERT INTO "django_migrations" VALUES(11,'auth','0009_alter_user_last_name_max_length','2026-12-30 23:45:41.753086');
INSERT INTO "django_migrations" VALUES(12,'auth','0010_alter_group_name_max_length','2026-12-30 23:45:41.756384');
INSERT INTO "django_migrations" VALUES(13,'auth','0011_update_proxy_permissions','2026-12-30 23:45:41.759043');
INSERT INTO "django_migrations" VALUES(14,'auth','0012_alter_user_first_name_max_length','2026-12-30 23:45:41.761569');
INSERT INTO "django_migrations" VALUES(15,'accounts','0001_initial','2026-12-30 23:45:41.769659');
INSERT INTO "django_migrations" VALUES(16,'audit','0001_initial','2026-12-30 23:45:41.774562');
INSERT INTO "django_migrations" VALUES(17,'axes','0001_initial','2026-12-30 23:45:41.776970');
INSERT INTO "django_migrations" VALUES(18,'axes','0002_auto_20151217_2044','2026-12-30 23:45:41.806568');
INSERT INTO "django_migrations" VALUES(19,'axes','0003_auto_20160322_0929','2026-12-30 23:45:41.813530');
INSERT INTO "django_migrations" VALUES(20,'axes','0004_auto_20181024_1538','2026-12-30 23:45:41.820500');
INSERT INTO "django_migrations" VALUES(21,'axes','0005_remove_accessattempt_trusted','2026-12-30 23:45:41.825134');
INSERT INTO "django_migrations" VALUES(22,'axes','0006_remove_accesslog_trusted','2026-12-30 23:45:41.828428');
INSERT INTO "django_migrations" VALUES(23,'axes','0007_alter_accessattempt_unique_together','2026-12-30 23:45:41.835759');
INSERT INTO "django_migrations" VALUES(24,'axes','0008_accessfailurelog','2026-12-30 23:45:41.837982');
INSERT INTO "django_migrations" VALUES(25,'axes','0009_add_session_hash','2026-12-30 23:45:41.841172');
INSERT INTO "django_migrations" VALUES(26,'axes','0010_accessattemptexpiration','2026-12-30 23:45:41.843146');
INSERT INTO "django_migrations" VALUES(27,'jobs','0001_initial','2026-12-30 23:45:41.848164');
INSERT INTO "django_migrations" VALUES(28,'campaigns','0001_initial','2026-12-30 23:45:41.864059');
INSERT INTO "django_migrations" VALUES(29,'editor','0001_initial','2026-12-30 23:45:41.872767');
INSERT INTO "django_migrations" VALUES(30,'sources','0001_initial','2026-12-30 23:45:41.940651');
INSERT INTO "django_migrations" VALUES(31,'runs','0001_initial','2026-12-30 23:45:41.991064');
INSERT INTO "django_migrations" VALUES(32,'labels','0001_initial','2026-12-30 23:45:42.044175');
INSERT INTO "django_migrations" VALUES(33,'entities','0001_initial','2026-12-30 23:45:42.117396');
INSERT INTO "django_migrations" VALUES(34,'joins','0001_initial','2026-12-30 23:45:42.136070');
INSERT INTO "django_migrations" VALUES(35,'quality','0001_initial','2026-12-30 23:45:42.233365');
INSERT INTO "django_migrations" VALUES(36,'review','0001_initial','2026-12-30 23:45:42.444411');
INSERT INTO "django_migrations" VALUES(37,'sessions','0001_initial','2026-12-30 23:45:42.447705');
INSERT INTO "django_migrations" VALUES(38,'teaching','0001_initial','2026-12-30 23:45:42.468553');
CREATE TABLE "django_session" ("session_key" varchar(40) NOT NULL PRIMARY KEY, "session_data" text NOT NULL, "expire_date" datetime NOT NULL);
CREATE TABLE "editor_draft" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "content" text NOT NULL, "revision" integer unsigned NOT NULL CHECK ("revision" >= 0), "edited_at" datetime NOT NULL, "base_id" bigint NULL REFERENCES "campaigns_rulesetversion" ("id") DEFERRABLE INITIALLY DEFERRED, "campaign_id" bigint NOT NULL UNIQUE REFERENCES "campaigns_campaign" ("id") DEFERRABLE INITIALLY DEFERRED, "edited_by_id" bigint NOT NULL REFERENCES "accounts_user" ("id") DEFERRABLE INITIALLY DEFERRED, "sources_of_id" bigint NULL REFERENCES "campaigns_rulesetversion" ("id") DEFERRABLE INITIALLY DEFERRED);
INSERT INTO "editor_draft" VALUES(1,'{"format": 1, "mode": "dedupe", "sources": [{"name": "erp", "key": "id"}, {"name": "crm", "rename": {"company": "name"}}], "fields": [{"name": "name", "type": "company_name"}, {"name": "street", "type": "street"}, {"name": "postcode", "type": "postcode"}, {"name": "phone", "type": "phone"}, {"name": "tax_id", "columns": ["vat_number"], "type": "identifier"}], "blocking": {"passes": [{"name": "postcode", "key": [{"field": "postcode"}]}, {"name": "start of name", "key": [{"field": "name", "take": "prefix", "length": 3}]}]}, "rules": [{"name": "learned", "kind": "learned", "compare": [{"field": "name"}, {"field": "street"}, {"field": "postcode"}, {"field": "phone"}, {"field": "tax_id"}], "trees": 3, "model": {"format": 1, "fitted_to": "maf4353c2c246558c", "link": false, "comparisons": 5, "labels": 24, "trees": 3, "numbers": "eJztmQlUE0cYgINSJcil4lNECooVsKB4NewuZGd3rVC8qAciaqUCFQ/UegAeGFqroGCLeNRKRVB5ipZWoFhMhSw+D4qi1NYTpSjylKpcoqBS6c4mi0kMAcQQ D/73vjfZzcw//8x/zORl4Z6NNI9Xkb1r3ho6tsaWttp5Ah9nEw4gn1vFAt3cKyx7o0fQleG6dMCgHkC/1B8MuiYCSbejwBhROsg0ugKGlLrR/Ufb0i4bpkqO FvuDoosi0KEkCqSZbQM7fy0Awun9aXmuYjaS9Sd9gP+OADCq4HcgdHahIe52tyQ1LhbAfIgA4P0/BQkbfUFfoxRgvkqA7/YQ4GdmuOOetADfa0fiR87mgDGP U0HMKQnIW7QZeMZ+C3i8MPxd5cfTvbRugzz7Yrto3YZ2tAEU5WdWYH4y0Aw8gsezYgAMPgxhDNEM8QyHGGiGfIYihgoGHsnj6TGYMPRisGKwZXBkcGIIkyiy YmTbon7+VXeBc4ezYXikiREWZ5eETdqcgL3XJVE8d0VPzNBnCgY3JzAhAtkSPR6L22aJ3qsUo0eqO2YsGl+EdOxcj0JEX0074pfQWYwd5zs/9LuB5d05jHXx ysbKHHGsvNgEqxuGoLvML6KJQfZY2o0CdGCqEKsLcsU8N6Wj2C+J4tQ7KzC72cHYbXsvtq2YU4fOuqKDRfaek5G/zhXzLTLFoqdYsG3QU0/E7M/F4qeuW1Cn Ja6IKV+gxG9OEKmfOExJacsJ9DXnY1UC/bifkPoQAKVYaULsmTHDof+J57p8ZDEDpQ/ZfF0tFRPZHGwcq7ArHkjXwq3JVIO2tJVcVuNHdeJGSsdyOtxkMQJj w+0t2Je3USpk/rJthn+43N8OxwDpOy6P44FiP3lpLCciCPX5AmPIvgVxA9fQmjgrAs/3weol4r8pYdcq06+8R20tjm9gPjbEHWP7mDfQfk2JlexepWnJIaTE y/J2uJwPppPSWlCrwg72jOTqBk96tkQ3w94cWR/23kBI74Pycll2tsAapqk7AKwJUA7J7qr5auzmcrqW68fYNJJsG9+8SoH+uSNnM/cZrsmjFWuJUDEWxhHU yZ4jpPS+Rcv8rYka3C6K4iX7TaVK4G+wjAYfDKpHKYieUSwpHOFJ1eb1heNoyPbKPJBjc4PO1rsn4d7J88PVVVSunTPt4JBJCn7eh880yH2hT2N86BlCGXy9 jAoMv8U+p259Rh6RRNMf7+7Jzh8wTUI0V1dL+eKgOdse7bcWKH9XEqVPufXMxO3qC+koryA8cXAJnXJqA9kS/a8jKwfMooyjDbNaOi5k4ijqao9kdv2P9SeR 3VIcKNOCKmLa6PHAa7UDpe11tfMiEVuDWL/ULAht0j81X5pTkJMO1tnl5Y7su001WWw79/sInOunG/aZQg54zVypUveaEB3ceJ9Ho/kizkKoeV2Dmx03a83m Ue5+di8dZ7b9HoBz5ePY8aWLSkBr91aZ+xsGU4SvJau/IIGv1Trh2gx/v25sGILRfgbx9LLY7oTZuj5vnP2a4vpCfeLvc7Uqz91XiXeVOwUhz88AT0bPpCR5 tg0+CBM+Iiu3XKBnGS14Ia4vhpoBh4FP8dCJ1uyzx198ie+4ZLyp+cp2BbL6g4tjhNVpfNrbuauCz6dHuZGTbw/FO3dzI2srDmskny6ZdGDvFpuGzQaVoaWS pzHvNzrP5AAL9jtjs82Ed90lwiXuG3B9fyAV6nD+ldulScI9dIkBugYNe+1ywIr9/EfmMSK8alD2y+pNJsRC5XdWUz4iky0jab0Bp+nvInXx48geyU9+5cRN z5vC1cgxre/F284Zy36UyFr1WTC4UyjlxauTz1MF8R4Vh8hzbimOqkPiz0eyYlKRbss3Cs5PWIrkr09AIQe366A2SflI9NAAZOAaYzSp03JUv3w9eq2PMdrR eR26Y7EuCudLos8ikLFEOAo5lFDGskznLktNhgumDsNcGpXHvDJXAf1nKU7qqCmMF77LfGIfjL/LnPg3VKtMeyJSi/z/sO+XifA0GQfrRfj1ZyI1/+FKOTxd pID7AUW0HX/apr66t5O7IR8V3i9la9fUiVlIgbBKgF8wQ5MLo1CuPnFwdVK5XjUGV8cao6n6pmm0nX/aZuwDkQJPHiqiKh8n1Etbk/rW55+268+Y1ScQX56u AMa0/7bdCDy3ubMbAnNDHdx5/7JIAsRsTnH3CeX8SP9gHUuxXiHC/8cRzezPR10PdG042+dndEIt3buje7zTWD0jy4TokpBSBN4x4H0gcUQ6YjHDsSEfX8iB 16AGtZ//2qOl+atMa/NPuR4oY/2flMtVIlzvkQifz9ScuY+arjvykOUivFe1CO+kol79DxrrNMM="}}], "vetoes": [{"field": "tax_id"}], "thresholds": {"merge": 0.97, "review": 0.2, "floor": 0.3}, "survivorship": {"record": ["most_trusted_source"], "fill_gaps": true, "source_ranking": ["erp", "crm"]}}',1,'2026-12-30 23:45:55.975367',7,1,1,7);
CREATE TABLE "entities_entityid" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "since" integer unsigned NOT NULL CHECK ("since" >= 0), "until" integer unsigned NULL CHECK ("until" >= 0), "entity_id" varchar(20) NOT NULL, "age" bigint NOT NULL, "anchor_id" bigint NOT NULL, "campaign_id" bigint NOT NULL, CONSTRAINT "one_entity_an_id" UNIQUE ("campaign_id", "entity_id", "since"));
INSERT INTO "entities_entityid" VALUES(1,1,NULL,'E005B90E4C01DC71',4294967343,32,1);
INSERT INTO "entities_entityid" VALUES(2,1,NULL,'E03E9FFBC9EB75E7',4294967304,40,1);
INSERT INTO "entities_entityid" VALUES(3,1,NULL,'E0BEB30E3D9ADE49',4294967299,28,1);
INSERT INTO "entities_entityid" VALUES(4,1,NULL,'E11C01C9C598AF47',4294967345,35,1);
INSERT INTO "entities_entityid" VALUES(5,1,NULL,'E1986538FFF11798',4294967312,34,1);
INSERT INTO "entities_entityid" VALUES(6,1,NULL,'E2235FB34637736C',4294967303,47,1);
INSERT INTO "entities_entityid" VALUES(7,1,NULL,'E2E073E6C2F26BB5',4294967310,15,1);
INSERT INTO "entities_entityid" VALUES(8,1,NULL,'E3232A09779BECF2',4294967349,42,1);
INSERT INTO "entities_entityid" VALUES(9,1,NULL,'E368A4362D2FAB99',4294967347,38,1);
INSERT INTO "entities_entityid" VALUES(10,1,NULL,'E3AFDC5E5CBF60EB',4294967315,48,1);
INSERT INTO "entities_entityid" VALUES(11,1,NULL,'E3CEA8709360F197',4294967332,14,1);
INSERT INTO "entities_entityid" VALUES(12,1,NULL,'E3D97CE56E1E2056',4294967348,39,1);
INSERT INTO "entities_entityid" VALUES(13,1,NULL,'E3F09F72F560AAE6',4294967318,56,1);
INSERT INTO "entities_entityid" VALUES(14,1,NULL,'E403E026D0B685DD',4294967336,19,1);
INSERT INTO "entities_entityid" VALUES(15,1,NULL,'E40BE2F10DA68EE6',4294967309,62,1);
INSERT INTO "entities_entityid" VALUES(16,1,NULL,'E46D993FB9102F0E',4294967331,13,1);
INSERT INTO "entities_entityid" VALUES(17,1,NULL,'E495A4D12D91C3B8',4294967333,16,1);
INSERT INTO "entities_entityid" VALUES(18,1,NULL,'E4BB3B751AC0D6F8',4294967313,78,1);
INSERT INTO "entities_entityid" VALUES(19,1,NULL,'E4DEB8EFA5C0026B',4294967297,36,1);
INSERT INTO "entities_entityid" VALUES(20,1,NULL,'E4E121479E9876E6',4294967346,37,1);
INSERT INTO "entities_entityid" VALUES(21,1,NULL,'E5232EF2525B69C3',4294967328,4,1);
INSERT INTO "entities_entityid" VALUES(22,1,NULL,'E589759A46D32459',4294967321,65,1);
INSERT INTO "entities_entityid" VALUES(23,1,NULL,'E58C219BEAB3B511',4294967344,33,1);
INSERT INTO "entities_entityid" VALUES(24,1,NULL,'E64771ACDAC8CE00',4294967300,12,1);
INSERT INTO "entities_entityid" VALUES(25,1,NULL,'E65C573F7592E7A1',4294967337,20,1);
INSERT INTO "entities_entityid" VALUES(26,1,NULL,'E6EB1DD1F69728DC',4294967330,10,1);
INSERT INTO "entities_entityid" VALUES(27,1,NULL,'E78C1357FF29B663',4294967298,8,1);
INSERT INTO "entities_entityid" VALUES(28,1,NULL,'E8A02BFADEFB9137',4294967307,29,1);
INSERT INTO "entities_entityid" VALUES(29,1,NULL,'E8F55935353270ED',4294967338,23,1);
INSERT INTO "entities_entityid" VALUES(30,1,NULL,'E90F2DF4E22C547A',4294967305,5,1);
INSERT INTO "entities_entityid" VALUES(31,1,NULL,'E917345C47C4CAAA',4294967317,55,1);
INSERT INTO "entities_entityid" VALUES(32,1,NULL,'E98E5345EBCC1E49',4294967320,63,1);
INSERT INTO "entities_entityid" VALUES(33,1,NULL,'EAB679D6132AF641',4294967325,74,1);
INSERT INTO "entities_entityid" VALUES(34,1,NULL,'EAE588360D202042',4294967306,11,1);
INSERT INTO "entities_entityid" VALUES(35,1,NULL,'EB09609D28798506',4294967342,31,1);
INSERT INTO "entities_entityid" VALUES(36,1,NULL,'EB3436A9F7F08B51',4294967335,18,1);
INSERT INTO "entities_entityid" VALUES(37,1,NULL,'EB4F0AE5C7E2816D',4294967314,1,1);
INSERT INTO "entities_entityid" VALUES(38,1,NULL,'EB62CAF3DBD99C0C',4294967339,26,1);
INSERT INTO "entities_entityid" VALUES(39,1,NULL,'EB80D471C1A3CB29',4294967340,27,1);
INSERT INTO "entities_entityid" VALUES(40,1,NULL,'EB9A6E8C0C415E7A',4294967326,77,1);
INSERT INTO "entities_entityid" VALUES(41,1,NULL,'EC00C48160A4058A',4294967322,66,1);
INSERT INTO "entities_entityid" VALUES(42,1,NULL,'EC0CFAB88989D61D',4294967319,59,1);
INSERT INTO "entities_entityid" VALUES(43,1,NULL,'EC994ED99CB5DDCA',4294967301,3,1);
INSERT INTO "entities_entityid" VALUES(44,1,NULL,'ECA6B770064B668F',4294967327,2,1);
INSERT INTO "entities_entityid" VALUES(45,1,NULL,'ECE2866A5827C021',4294967316,50,1);
INSERT INTO "entities_entityid" VALUES(46,1,NULL,'ECEC359BB66627FD',4294967352,45,1);
INSERT INTO "entities_entityid" VALUES(47,1,NULL,'ED5B1AFFB2250EDA',4294967302,25,1);
INSERT INTO "entities_entityid" VALUES(48,1,NULL,'ED72D74FF22D7D10',4294967350,43,1);
INSERT INTO "entities_entityid" VALUES(49,1,NULL,'EDD7C8C5D067E291',4294967351,44,1);
INSERT INTO "entities_entityid" VALUES(50,1,NULL,'EDEACEB4E51A232B',4294967308,22,1);
INSERT INTO "entities_entityid" VALUES(51,1,NULL,'EDEDC371B14C27D6',4294967311,9,1);
INSERT INTO "entities_entityid" VALUES(52,1,NULL,'EE1A8C6683273041',4294967329,6,1);
INSERT INTO "entities_entityid" VALUES(53,1,NULL,'EE78DD2740D8F2FE',4294967324,72,1);
INSERT INTO "entities_entityid" VALUES(54,1,NULL,'EECAA9294B231019',4294967334,17,1);
INSERT INTO "entities_entityid" VALUES(55,1,NULL,'EEFE09D1CBC42AAA',4294967323,67,1);
INSERT INTO "entities_entityid" VALUES(56,1,NULL,'EF103BEB362CC49C',4294967341,30,1);
INSERT INTO "entities_entityid" VALUES(57,2,NULL,'E8650875F83B3ED4',8589934593,80,1);
CREATE TABLE "entities_generation" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "number" integer unsigned NOT NULL CHECK ("number" >= 0), "at" datetime NOT NULL, "campaign_id" bigint NOT NULL REFERENCES "campaigns_campaign" ("id") DEFERRABLE INITIALLY DEFERRED, "run_id" bigint NULL REFERENCES "runs_run" ("id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "one_generation_a_number" UNIQUE ("campaign_id", "number"));
INSERT INTO "entities_generation" VALUES(1,1,'2026-12-30 23:45:46.439848',1,1);
INSERT INTO "entities_generation" VALUES(2,2,'2026-12-30 23:45:48.263933',1,2);
INSERT INTO "entities_generation" VALUES(3,3,'2026-12-30 23:45:48.664170',1,NULL);
INSERT INTO "entities_generation" VALUES(4,4,'2026-12-30 23:45:50.666463',1,3);
INSERT INTO "entities_generation" VALUES(5,5,'2026-12-30 23:45:51.136218',1,NULL);
INSERT INTO "entities_generation" VALUES(6,6,'2026-12-30 23:45:51.361833',1,NULL);
INSERT INTO "entities_generation" VALUES(7,7,'2026-12-30 23:45:51.664974',1,NULL);
INSERT INTO "entities_generation" VALUES(8,8,'2026-12-30 23:45:51.879152',1,NULL);
INSERT INTO "entities_generation" VALUES(9,9,'2026-12-30 23:45:52.181600',1,NULL);
INSERT INTO "entities_generation" VALUES(10,10,'2026-12-30 23:45:52.413368',1,NULL);
INSERT INTO "entities_generation" VALUES(11,11,'2026-12-30 23:45:52.713190',1,NULL);
INSERT INTO "entities_generation" VALUES(12,12,'2026-12-30 23:45:52.944960',1,NULL);
INSERT INTO "entities_generation" VALUES(13,13,'2026-12-30 23:45:53.687297',1,NULL);
INSERT INTO "entities_generation" VALUES(14,14,'2026-12-30 23:45:53.842583',1,NULL);
INSERT INTO "entities_generation" VALUES(15,15,'2026-12-30 23:45:53.990126',1,NULL);
INSERT INTO "entities_generation" VALUES(16,16,'2026-12-30 23:45:54.543121',1,4);
INSERT INTO "entities_generation" VALUES(17,17,'2026-12-30 23:45:55.648296',1,5);
CREATE TABLE "entities_goldenrecord" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "since" integer unsigned NOT NULL CHECK ("since" >= 0), "until" integer unsigned NULL CHECK ("until" >= 0), "entity_id" varchar(20) NOT NULL, "size" integer unsigned NOT NULL CHECK ("size" >= 0), "strategy" varchar(30) NOT NULL, "picks" text NOT NULL, "members" bigint NOT NULL, "campaign_id" bigint NOT NULL, "survivor_id" bigint NOT NULL);
INSERT INTO "entities_goldenrecord" VALUES(1,1,NULL,'E005B90E4C01DC71',1,'only_record','',1024,1,32);
INSERT INTO "entities_goldenrecord" VALUES(2,1,NULL,'E03E9FFBC9EB75E7',2,'most_trusted_source','[{"column":"email","value":"info@glenfield-security.example","records":[52],"strategy":"fill_gaps"}]',4304,1,40);
INSERT INTO "entities_goldenrecord" VALUES(3,1,NULL,'E0BEB30E3D9ADE49',3,'most_trusted_source','[{"column":"email","value":"accounts@belfield-catering.example","records":[71],"strategy":"fill_gaps"},{"column":"vat_number","value":"GB120451247","records":[75],"strategy":"fill_gaps"}]',11450,1,28);
INSERT INTO "entities_goldenrecord" VALUES(4,1,NULL,'E11C01C9C598AF47',1,'only_record','',1225,1,35);
INSERT INTO "entities_goldenrecord" VALUES(5,1,NULL,'E1986538FFF11798',2,'most_trusted_source','',6056,1,34);
INSERT INTO "entities_goldenrecord" VALUES(6,1,NULL,'E2235FB34637736C',2,'most_trusted_source','',7985,1,47);
INSERT INTO "entities_goldenrecord" VALUES(7,1,NULL,'E2E073E6C2F26BB5',2,'most_trusted_source','',4849,1,15);
INSERT INTO "entities_goldenrecord" VALUES(8,1,5,'E3232A09779BECF2',1,'only_record','',1764,1,42);
INSERT INTO "entities_goldenrecord" VALUES(9,1,2,'E368A4362D2FAB99',1,'only_record','',1444,1,38);
INSERT INTO "entities_goldenrecord" VALUES(10,1,NULL,'E3AFDC5E5CBF60EB',1,'only_record','',2304,1,48);
INSERT INTO "entities_goldenrecord" VALUES(11,1,2,'E3CEA8709360F197',1,'only_record','',196,1,14);
INSERT INTO "entities_goldenrecord" VALUES(12,1,NULL,'E3D97CE56E1E2056',1,'only_record','',1521,1,39);
INSERT INTO "entities_goldenrecord" VALUES(13,1,NULL,'E3F09F72F560AAE6',1,'only_record','',3136,1,56);
INSERT INTO "entities_goldenrecord" VALUES(14,1,NULL,'E403E026D0B685DD',1,'only_record','',361,1,19);
INSERT INTO "entities_goldenrecord" VALUES(15,1,NULL,'E40BE2F10DA68EE6',2,'most_trusted_source','',7940,1,62);
INSERT INTO "entities_goldenrecord" VALUES(16,1,NULL,'E46D993FB9102F0E',1,'only_record','',169,1,13);
INSERT INTO "entities_goldenrecord" VALUES(17,1,NULL,'E495A4D12D91C3B8',1,'only_record','',256,1,16);
INSERT INTO "entities_goldenrecord" VALUES(18,1,NULL,'E4BB3B751AC0D6F8',2,'most_trusted_source','',12325,1,78);
INSERT INTO "entities_goldenrecord" VALUES(19,1,NULL,'E4DEB8EFA5C0026B',3,'most_trusted_source','[{"column":"street","value":"161 Glenley Dr","records":[49],"strategy":"fill_gaps"},{"column":"email","value":"info@marcross-gass.example","records":[51],"strategy":"fill_gaps"}]',6298,1,36);
INSERT INTO "entities_goldenrecord" VALUES(20,1,NULL,'E4E121479E9876E6',1,'only_record','',1369,1,37);
INSERT INTO "entities_goldenrecord" VALUES(21,1,NULL,'E5232EF2525B69C3',1,'only_record','',16,1,4);
INSERT INTO "entities_goldenrecord" VALUES(22,1,NULL,'E589759A46D32459',1,'only_record','',4225,1,65);
INSERT INTO "entities_goldenrecord" VALUES(23,1,2,'E58C219BEAB3B511',1,'only_record','',1089,1,33);
INSERT INTO "entities_goldenrecord" VALUES(24,1,NULL,'E64771ACDAC8CE00',3,'most_trusted_source','[{"column":"vat_number","value":"GB622915406","records":[21],"strategy":"fill_gaps"}]',5914,1,12);
INSERT INTO "entities_goldenrecord" VALUES(25,1,NULL,'E65C573F7592E7A1',1,'only_record','',400,1,20);
INSERT INTO "entities_goldenrecord" VALUES(26,1,11,'E6EB1DD1F69728DC',1,'only_record','',100,1,10);
INSERT INTO "entities_goldenrecord" VALUES(27,1,NULL,'E78C1357FF29B663',3,'most_trusted_source','[{"column":"phone","value":"+44 115 496 0124","records":[53],"strategy":"fill_gaps"}]',6122,1,8);
INSERT INTO "entities_goldenrecord" VALUES(28,1,NULL,'E8A02BFADEFB9137',2,'most_trusted_source','',4441,1,29);
INSERT INTO "entities_goldenrecord" VALUES(29,1,NULL,'E8F55935353270ED',1,'only_record','',529,1,23);
INSERT INTO "entities_goldenrecord" VALUES(30,1,NULL,'E90F2DF4E22C547A',2,'most_trusted_source','[{"column":"phone","value":"0151 496 0242","records":[54],"strategy":"fill_gaps"}]',2941,1,5);
INSERT INTO "entities_goldenrecord" VALUES(31,1,NULL,'E917345C47C4CAAA',1,'only_record','',3025,1,55);
INSERT INTO "entities_goldenrecord" VALUES(32,1,NULL,'E98E5345EBCC1E49',1,'only_record','',3969,1,63);
INSERT INTO "entities_goldenrecord" VALUES(33,1,NULL,'EAB679D6132AF641',1,'only_record','',5476,1,74);
INSERT INTO "entities_goldenrecord" VALUES(34,1,3,'EAE588360D202042',2,'most_trusted_source','',3485,1,11);
INSERT INTO "entities_goldenrecord" VALUES(35,1,NULL,'EB09609D28798506',1,'only_record','',961,1,31);
INSERT INTO "entities_goldenrecord" VALUES(36,1,NULL,'EB3436A9F7F08B51',1,'only_record','',324,1,18);
INSERT INTO "entities_goldenrecord" VALUES(37,1,NULL,'EB4F0AE5C7E2816D',2,'most_trusted_source','',50,1,1);
INSERT INTO "entities_goldenrecord" VALUES(38,1,NULL,'EB62CAF3DBD99C0C',1,'only_record','',676,1,26);
INSERT INTO "entities_goldenrecord" VALUES(39,1,3,'EB80D471C1A3CB29',1,'only_record','',729,1,27);
INSERT INTO "entities_goldenrecord" VALUES(40,1,17,'EB9A6E8C0C415E7A',1,'only_record','',5929,1,77);
INSERT INTO "entities_goldenrecord" VALUES(41,1,2,'EC00C48160A4058A',1,'only_record','',4356,1,66);
INSERT INTO "entities_goldenrecord" VALUES(42,1,NULL,'EC0CFAB88989D61D',1,'only_record','',3481,1,59);
INSERT INTO "entities_goldenrecord" VALUES(43,1,NULL,'EC994ED99CB5DDCA',3,'most_trusted_source','[{"column":"phone","value":"+44 117 496 0334","records":[24],"strategy":"fill_gaps"},{"column":"email","value":"info@fenbrook-catering.example","records":[24],"strategy":"fill_gaps"}]',2266,1,3);
INSERT INTO "entities_goldenrecord" VALUES(44,1,3,'ECA6B770064B668F',1,'only_record','',4,1,2);
INSERT INTO "entities_goldenrecord" VALUES(45,1,NULL,'ECE2866A5827C021',1,'only_record','',2500,1,50);
INSERT INTO "entities_goldenrecord" VALUES(46,1,16,'ECEC359BB66627FD',1,'only_record','',2025,1,45);
INSERT INTO "entities_goldenrecord" VALUES(47,1,NULL,'ED5B1AFFB2250EDA',2,'most_trusted_source','[{"column":"vat_number","value":"GB223584116","records":[46],"strategy":"fill_gaps"}]',2741,1,25);
INSERT INTO "entities_goldenrecord" VALUES(48,1,5,'ED72D74FF22D7D10',1,'only_record','',1849,1,43);
INSERT INTO "entities_goldenrecord" VALUES(49,1,6,'EDD7C8C5D067E291',1,'only_record','',1936,1,44);
INSERT INTO "entities_goldenrecord" VALUES(50,1,NULL,'EDEACEB4E51A232B',2,'most_trusted_source','',4205,1,22);
INSERT INTO "entities_goldenrecord" VALUES(51,1,3,'EDEDC371B14C27D6',2,'most_trusted_source','',4842,1,9);
INSERT INTO "entities_goldenrecord" VALUES(52,1,NULL,'EE1A8C6683273041',1,'only_record','',36,1,6);
INSERT INTO "entities_goldenrecord" VALUES(53,1,NULL,'EE78DD2740D8F2FE',1,'only_record','',5184,1,72);
INSERT INTO "entities_goldenrecord" VALUES(54,1,NULL,'EECAA9294B231019',1,'only_record','',289,1,17);
INSERT INTO "entities_goldenrecord" VALUES(55,1,NULL,'EEFE09D1CBC42AAA',1,'only_record','',4489,1,67);
INSERT INTO "entities_goldenrecord" VALUES(56,1,NULL,'EF103BEB362CC49C',1,'only_record','',900,1,30);
INSERT INTO "entities_goldenrecord" VALUES(57,2,NULL,'E3CEA8709360F197',1,'only_record','',6724,1,82);
INSERT INTO "entities_goldenrecord" VALUES(58,2,NULL,'E58C219BEAB3B511',1,'only_record','',6400,1,80);
INSERT INTO "entities_goldenrecord" VALUES(59,2,NULL,'E8650875F83B3ED4',1,'only_record','',6889,1,83);
INSERT INTO "entities_goldenrecord" VALUES(60,2,NULL,'EC00C48160A4058A',1,'only_record','',6561,1,81);
INSERT INTO "entities_goldenrecord" VALUES(61,3,NULL,'EAE588360D202042',3,'most_trusted_source','[{"column":"street","value":"138 iKngsham Rd","records":[11],"strategy":"fill_gaps"},{"column":"phone","value":"0121 496 0416","records":[11],"strategy":"fill_gaps"}]',3489,1,2);
INSERT INTO "entities_goldenrecord" VALUES(62,3,12,'EDEDC371B14C27D6',3,'most_trusted_source','',5571,1,9);
INSERT INTO "entities_goldenrecord" VALUES(63,5,6,'E3232A09779BECF2',2,'most_trusted_source','',3613,1,42);
INSERT INTO "entities_goldenrecord" VALUES(64,6,NULL,'E3232A09779BECF2',3,'most_trusted_source','',5549,1,42);
INSERT INTO "entities_goldenrecord" VALUES(65,11,NULL,'E6EB1DD1F69728DC',1,'only_record','[{"column": "name", "value": "Selham Security Group plc", "records": [], "strategy": "override"}]',100,1,10);
INSERT INTO "entities_goldenrecord" VALUES(66,12,NULL,'EDEDC371B14C27D6',3,'most_trusted_source','[{"column": "email", "value": "info@norstead-chemicals.example", "records": [69], "strategy": "override"}]',5571,1,9);
CREATE TABLE "entities_membership" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "since" integer unsigned NOT NULL CHECK ("since" >= 0), "until" integer unsigned NULL CHECK ("until" >= 0), "entity_id" varchar(20) NOT NULL, "is_survivor" bool NOT NULL, "score" smallint NULL, "rule" varchar(200) NOT NULL, "campaign_id" bigint NOT NULL, "partner_id" bigint NULL, "record_id" bigint NOT NULL, "version_id" bigint NOT NULL);
INSERT INTO "entities_membership" VALUES(1,1,NULL,'E005B90E4C01DC71',1,NULL,'',1,NULL,32,32);
INSERT INTO "entities_membership" VALUES(2,1,4,'E03E9FFBC9EB75E7',1,9997,'learned',1,52,40,40);
INSERT INTO "entities_membership" VALUES(3,1,4,'E03E9FFBC9EB75E7',0,9997,'learned',1,40,52,52);
INSERT INTO "entities_membership" VALUES(4,1,NULL,'E0BEB30E3D9ADE49',1,9999,'learned',1,75,28,28);
INSERT INTO "entities_membership" VALUES(5,1,4,'E0BEB30E3D9ADE49',0,9997,'learned',1,75,71,71);
INSERT INTO "entities_membership" VALUES(6,1,NULL,'E0BEB30E3D9ADE49',0,9999,'learned',1,28,75,75);
INSERT INTO "entities_membership" VALUES(7,1,NULL,'E11C01C9C598AF47',1,NULL,'',1,NULL,35,35);
INSERT INTO "entities_membership" VALUES(8,1,4,'E1986538FFF11798',1,9997,'learned',1,70,34,34);
INSERT INTO "entities_membership" VALUES(9,1,4,'E1986538FFF11798',0,9997,'learned',1,34,70,70);
INSERT INTO "entities_membership" VALUES(10,1,4,'E2235FB34637736C',1,9609,'learned',1,76,47,47);
INSERT INTO "entities_membership" VALUES(11,1,4,'E2235FB34637736C',0,9609,'learned',1,47,76,76);
INSERT INTO "entities_membership" VALUES(12,1,4,'E2E073E6C2F26BB5',1,9998,'learned',1,68,15,15);
INSERT INTO "entities_membership" VALUES(13,1,4,'E2E073E6C2F26BB5',0,9998,'learned',1,15,68,68);
INSERT INTO "entities_membership" VALUES(14,1,5,'E3232A09779BECF2',1,NULL,'',1,NULL,42,42);
INSERT INTO "entities_membership" VALUES(15,1,2,'E368A4362D2FAB99',1,NULL,'',1,NULL,38,38);
INSERT INTO "entities_membership" VALUES(16,1,NULL,'E3AFDC5E5CBF60EB',1,NULL,'',1,NULL,48,48);
INSERT INTO "entities_membership" VALUES(17,1,2,'E3CEA8709360F197',1,NULL,'',1,NULL,14,14);
INSERT INTO "entities_membership" VALUES(18,1,NULL,'E3D97CE56E1E2056',1,NULL,'',1,NULL,39,39);
INSERT INTO "entities_membership" VALUES(19,1,NULL,'E3F09F72F560AAE6',1,NULL,'',1,NULL,56,56);
INSERT INTO "entities_membership" VALUES(20,1,NULL,'E403E026D0B685DD',1,NULL,'',1,NULL,19,19);
INSERT INTO "entities_membership" VALUES(21,1,4,'E40BE2F10DA68EE6',1,9998,'learned',1,64,62,62);
INSERT INTO "entities_membership" VALUES(22,1,4,'E40BE2F10DA68EE6',0,9998,'learned',1,62,64,64);
INSERT INTO "entities_membership" VALUES(23,1,NULL,'E46D993FB9102F0E',1,NULL,'',1,NULL,13,13);
INSERT INTO "entities_membership" VALUES(24,1,NULL,'E495A4D12D91C3B8',1,NULL,'',1,NULL,16,16);
INSERT INTO "entities_membership" VALUES(25,1,NULL,'E4BB3B751AC0D6F8',1,10000,'exact copy',1,79,78,78);
INSERT INTO "entities_membership" VALUES(26,1,NULL,'E4BB3B751AC0D6F8',0,10000,'exact copy',1,78,79,79);
INSERT INTO "entities_membership" VALUES(27,1,4,'E4DEB8EFA5C0026B',1,9996,'learned',1,49,36,36);
INSERT INTO "entities_membership" VALUES(28,1,NULL,'E4DEB8EFA5C0026B',0,9999,'learned',1,51,49,49);
INSERT INTO "entities_membership" VALUES(29,1,NULL,'E4DEB8EFA5C0026B',0,9999,'learned',1,49,51,51);
INSERT INTO "entities_membership" VALUES(30,1,NULL,'E4E121479E9876E6',1,NULL,'',1,NULL,37,37);
INSERT INTO "entities_membership" VALUES(31,1,NULL,'E5232EF2525B69C3',1,NULL,'',1,NULL,4,4);
INSERT INTO "entities_membership" VALUES(32,1,NULL,'E589759A46D32459',1,NULL,'',1,NULL,65,65);
INSERT INTO "entities_membership" VALUES(33,1,2,'E58C219BEAB3B511',1,NULL,'',1,NULL,33,33);
INSERT INTO "entities_membership" VALUES(34,1,3,'E64771ACDAC8CE00',1,9997,'learned',1,21,12,12);
INSERT INTO "entities_membership" VALUES(35,1,3,'E64771ACDAC8CE00',0,9997,'learned',1,12,21,21);
INSERT INTO "entities_membership" VALUES(36,1,4,'E64771ACDAC8CE00',0,9906,'learned',1,12,73,73);
INSERT INTO "entities_membership" VALUES(37,1,NULL,'E65C573F7592E7A1',1,NULL,'',1,NULL,20,20);
INSERT INTO "entities_membership" VALUES(38,1,NULL,'E6EB1DD1F69728DC',1,NULL,'',1,NULL,10,10);
INSERT INTO "entities_membership" VALUES(39,1,3,'E78C1357FF29B663',1,9999,'learned',1,53,8,8);
INSERT INTO "entities_membership" VALUES(40,1,3,'E78C1357FF29B663',0,9999,'learned',1,57,53,53);
INSERT INTO "entities_membership" VALUES(41,1,3,'E78C1357FF29B663',0,9999,'learned',1,53,57,57);
INSERT INTO "entities_membership" VALUES(42,1,4,'E8A02BFADEFB9137',1,9998,'learned',1,60,29,29);
INSERT INTO "entities_membership" VALUES(43,1,4,'E8A02BFADEFB9137',0,9998,'learned',1,29,60,60);
INSERT INTO "entities_membership" VALUES(44,1,NULL,'E8F55935353270ED',1,NULL,'',1,NULL,23,23);
INSERT INTO "entities_membership" VALUES(45,1,3,'E90F2DF4E22C547A',1,9998,'learned',1,54,5,5);
INSERT INTO "entities_membership" VALUES(46,1,3,'E90F2DF4E22C547A',0,9998,'learned',1,5,54,54);
INSERT INTO "entities_membership" VALUES(47,1,NULL,'E917345C47C4CAAA',1,NULL,'',1,NULL,55,55);
INSERT INTO "entities_membership" VALUES(48,1,NULL,'E98E5345EBCC1E49',1,NULL,'',1,NULL,63,63);
INSERT INTO "entities_membership" VALUES(49,1,NULL,'EAB679D6132AF641',1,NULL,'',1,NULL,74,74);
INSERT INTO "entities_membership" VALUES(50,1,3,'EAE588360D202042',1,9999,'learned',1,58,11,11);
INSERT INTO "entities_membership" VALUES(51,1,3,'EAE588360D202042',0,9999,'learned',1,11,58,58);
INSERT INTO "entities_membership" VALUES(52,1,NULL,'EB09609D28798506',1,NULL,'',1,NULL,31,31);
INSERT INTO "entities_membership" VALUES(53,1,NULL,'EB3436A9F7F08B51',1,NULL,'',1,NULL,18,18);
INSERT INTO "entities_membership" VALUES(54,1,3,'EB4F0AE5C7E2816D',1,9997,'learned',1,7,1,1);
INSERT INTO "entities_membership" VALUES(55,1,3,'EB4F0AE5C7E2816D',0,9997,'learned',1,1,7,7);
INSERT INTO "entities_membership" VALUES(56,1,NULL,'EB62CAF3DBD99C0C',1,NULL,'',1,NULL,26,26);
INSERT INTO "entities_membership" VALUES(57,1,3,'EB80D471C1A3CB29',1,NULL,'',1,NULL,27,27);
INSERT INTO "entities_membership" VALUES(58,1,17,'EB9A6E8C0C415E7A',1,NULL,'',1,NULL,77,77);
INSERT INTO "entities_membership" VALUES(59,1,2,'EC00C48160A4058A',1,NULL,'',1,NULL,66,66);
INSERT INTO "entities_membership" VALUES(60,1,NULL,'EC0CFAB88989D61D',1,NULL,'',1,NULL,59,59);
INSERT INTO "entities_membership" VALUES(61,1,3,'EC994ED99CB5DDCA',1,9999,'learned',1,24,3,3);
INSERT INTO "entities_membership" VALUES(62,1,3,'EC994ED99CB5DDCA',0,9999,'learned',1,3,24,24);
INSERT INTO "entities_membership" VALUES(63,1,3,'EC994ED99CB5DDCA',0,9999,'learned',1,24,41,41);
INSERT INTO "entities_membership" VALUES(64,1,3,'ECA6B770064B668F',1,NULL,'',1,NULL,2,2);
INSERT INTO "entities_membership" VALUES(65,1,NULL,'ECE2866A5827C021',1,NULL,'',1,NULL,50,50);
INSERT INTO "entities_membership" VALUES(66,1,16,'ECEC359BB66627FD',1,NULL,'',1,NULL,45,45);
INSERT INTO "entities_membership" VALUES(67,1,4,'ED5B1AFFB2250EDA',1,9999,'learned',1,46,25,25);
INSERT INTO "entities_membership" VALUES(68,1,4,'ED5B1AFFB2250EDA',0,9999,'learned',1,25,46,46);
INSERT INTO "entities_membership" VALUES(69,1,5,'ED72D74FF22D7D10',1,NULL,'',1,NULL,43,43);
INSERT INTO "entities_membership" VALUES(70,1,6,'EDD7C8C5D067E291',1,NULL,'',1,NULL,44,44);
INSERT INTO "entities_membership" VALUES(71,1,4,'EDEACEB4E51A232B',1,9997,'learned',1,61,22,22);
INSERT INTO "entities_membership" VALUES(72,1,4,'EDEACEB4E51A232B',0,9997,'learned',1,22,61,61);
INSERT INTO "entities_membership" VALUES(73,1,3,'EDEDC371B14C27D6',1,9999,'learned',1,69,9,9);
INSERT INTO "entities_membership" VALUES(74,1,3,'EDEDC371B14C27D6',0,9999,'learned',1,9,69,69);
INSERT INTO "entities_membership" VALUES(75,1,NULL,'EE1A8C6683273041',1,NULL,'',1,NULL,6,6);
INSERT INTO "entities_membership" VALUES(76,1,NULL,'EE78DD2740D8F2FE',1,NULL,'',1,NULL,72,72);
INSERT INTO "entities_membership" VALUES(77,1,NULL,'EECAA9294B231019',1,NULL,'',1,NULL,17,17);
INSERT INTO "entities_membership" VALUES(78,1,NULL,'EEFE09D1CBC42AAA',1,NULL,'',1,NULL,67,67);
INSERT INTO "entities_membership" VALUES(79,1,NULL,'EF103BEB362CC49C',1,NULL,'',1,NULL,30,30);
INSERT INTO "entities_membership" VALUES(80,2,NULL,'E3CEA8709360F197',1,NULL,'',1,NULL,14,82);
INSERT INTO "entities_membership" VALUES(81,2,NULL,'E58C219BEAB3B511',1,NULL,'',1,NULL,33,80);
INSERT INTO "entities_membership" VALUES(82,2,NULL,'E8650875F83B3ED4',1,NULL,'',1,NULL,80,83);
INSERT INTO "entities_membership" VALUES(83,2,NULL,'EC00C48160A4058A',1,NULL,'',1,NULL,66,81);
INSERT INTO "entities_membership" VALUES(84,3,NULL,'E64771ACDAC8CE00',1,10000,'label',1,21,12,12);
INSERT INTO "entities_membership" VALUES(85,3,13,'E64771ACDAC8CE00',0,10000,'label',1,12,21,21);
INSERT INTO "entities_membership" VALUES(86,3,NULL,'E78C1357FF29B663',1,10000,'label',1,53,8,8);
INSERT INTO "entities_membership" VALUES(87,3,NULL,'E78C1357FF29B663',0,10000,'label',1,8,53,53);
INSERT INTO "entities_membership" VALUES(88,3,NULL,'E78C1357FF29B663',0,10000,'label',1,8,57,57);
INSERT INTO "entities_membership" VALUES(89,3,NULL,'E90F2DF4E22C547A',1,10000,'label',1,54,5,5);
INSERT INTO "entities_membership" VALUES(90,3,NULL,'E90F2DF4E22C547A',0,10000,'label',1,5,54,54);
INSERT INTO "entities_membership" VALUES(91,3,NULL,'EAE588360D202042',1,10000,'label',1,58,2,2);
INSERT INTO "entities_membership" VALUES(92,3,NULL,'EAE588360D202042',0,10000,'label',1,58,11,11);
INSERT INTO "entities_membership" VALUES(93,3,NULL,'EAE588360D202042',0,10000,'label',1,2,58,58);
INSERT INTO "entities_membership" VALUES(94,3,NULL,'EB4F0AE5C7E2816D',1,10000,'label',1,7,1,1);
INSERT INTO "entities_membership" VALUES(95,3,NULL,'EB4F0AE5C7E2816D',0,10000,'label',1,1,7,7);
INSERT INTO "entities_membership" VALUES(96,3,NULL,'EC994ED99CB5DDCA',1,10000,'label',1,24,3,3);
INSERT INTO "entities_membership" VALUES(97,3,NULL,'EC994ED99CB5DDCA',0,10000,'label',1,3,24,24);
INSERT INTO "entities_membership" VALUES(98,3,NULL,'EC994ED99CB5DDCA',0,10000,'label',1,3,41,41);
INSERT INTO "entities_membership" VALUES(99,3,NULL,'EDEDC371B14C27D6',1,10000,'label',1,69,9,9);
INSERT INTO "entities_membership" VALUES(100,3,NULL,'EDEDC371B14C27D6',0,10000,'label',1,9,27,27);
INSERT INTO "entities_membership" VALUES(101,3,NULL,'EDEDC371B14C27D6',0,10000,'label',1,9,69,69);
INSERT INTO "entities_membership" VALUES(102,4,NULL,'E03E9FFBC9EB75E7',1,9991,'learned',1,52,40,40);
INSERT INTO "entities_membership" VALUES(103,4,NULL,'E03E9FFBC9EB75E7',0,9991,'learned',1,40,52,52);
INSERT INTO "entities_membership" VALUES(104,4,NULL,'E0BEB30E3D9ADE49',0,9991,'learned',1,75,71,71);
INSERT INTO "entities_membership" VALUES(105,4,NULL,'E1986538FFF11798',1,9991,'learned',1,70,34,34);
INSERT INTO "entities_membership" VALUES(106,4,NULL,'E1986538FFF11798',0,9991,'learned',1,34,70,70);
INSERT INTO "entities_membership" VALUES(107,4,13,'E2235FB34637736C',1,9655,'learned',1,76,47,47);
INSERT INTO "entities_membership" VALUES(108,4,13,'E2235FB34637736C',0,9655,'learned',1,47,76,76);
INSERT INTO "entities_membership" VALUES(109,4,NULL,'E2E073E6C2F26BB5',1,9992,'learned',1,68,15,15);
INSERT INTO "entities_membership" VALUES(110,4,NULL,'E2E073E6C2F26BB5',0,9992,'learned',1,15,68,68);
INSERT INTO "entities_membership" VALUES(111,4,NULL,'E40BE2F10DA68EE6',1,9992,'learned',1,64,62,62);
INSERT INTO "entities_membership" VALUES(112,4,NULL,'E40BE2F10DA68EE6',0,9992,'learned',1,62,64,64);
INSERT INTO "entities_membership" VALUES(113,4,NULL,'E4DEB8EFA5C0026B',1,9990,'learned',1,49,36,36);
INSERT INTO "entities_membership" VALUES(114,4,13,'E64771ACDAC8CE00',0,9919,'learned',1,12,73,73);
INSERT INTO "entities_membership" VALUES(115,4,NULL,'E8A02BFADEFB9137',1,9992,'learned',1,60,29,29);
INSERT INTO "entities_membership" VALUES(116,4,NULL,'E8A02BFADEFB9137',0,9992,'learned',1,29,60,60);
INSERT INTO "entities_membership" VALUES(117,4,14,'ED5B1AFFB2250EDA',1,10000,'learned',1,46,25,25);
INSERT INTO "entities_membership" VALUES(118,4,14,'ED5B1AFFB2250EDA',0,10000,'learned',1,25,46,46);
INSERT INTO "entities_membership" VALUES(119,4,9,'EDEACEB4E51A232B',1,9991,'learned',1,61,22,22);
INSERT INTO "entities_membership" VALUES(120,4,9,'EDEACEB4E51A232B',0,9991,'learned',1,22,61,61);
INSERT INTO "entities_membership" VALUES(121,5,NULL,'E3232A09779BECF2',1,10000,'label',1,43,42,42);
INSERT INTO "entities_membership" VALUES(122,5,NULL,'E3232A09779BECF2',0,10000,'label',1,42,43,43);
INSERT INTO "entities_membership" VALUES(123,6,NULL,'E3232A09779BECF2',0,10000,'label',1,43,44,44);
INSERT INTO "entities_membership" VALUES(124,9,NULL,'EDEACEB4E51A232B',1,10000,'label',1,61,22,22);
INSERT INTO "entities_membership" VALUES(125,9,NULL,'EDEACEB4E51A232B',0,10000,'label',1,22,61,61);
INSERT INTO "entities_membership" VALUES(126,13,NULL,'E2235FB34637736C',1,10000,'label',1,76,47,47);
INSERT INTO "entities_membership" VALUES(127,13,NULL,'E2235FB34637736C',0,10000,'label',1,47,76,76);
INSERT INTO "entities_membership" VALUES(128,13,NULL,'E64771ACDAC8CE00',0,10000,'label',1,73,21,21);
INSERT INTO "entities_membership" VALUES(129,13,NULL,'E64771ACDAC8CE00',0,10000,'label',1,21,73,73);
INSERT INTO "entities_membership" VALUES(130,14,NULL,'ED5B1AFFB2250EDA',1,10000,'label',1,46,25,25);
INSERT INTO "entities_membership" VALUES(131,14,NULL,'ED5B1AFFB2250EDA',0,10000,'label',1,25,46,46);
CREATE TABLE "entities_override" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "entity_id" varchar(20) NOT NULL, "column" text NOT NULL, "value" text NULL, "before" text NOT NULL, "seen" text NOT NULL CHECK ((JSON_VALID("seen") OR "seen" IS NULL)), "is_undone" bool NOT NULL, "campaign_id" bigint NOT NULL REFERENCES "campaigns_campaign" ("id") DEFERRABLE INITIALLY DEFERRED, "decision_id" bigint NOT NULL REFERENCES "labels_decision" ("id") DEFERRABLE INITIALLY DEFERRED, "giver_id" bigint NULL);
INSERT INTO "entities_override" VALUES(1,'E6EB1DD1F69728DC','name','Selham Security Group plc','Selham Security plc','[10]',0,1,31,NULL);
INSERT INTO "entities_override" VALUES(2,'EDEDC371B14C27D6','email','info@norstead-chemicals.example','accounts@norstead-chemicals.example','[9, 27, 69]',0,1,32,69);
CREATE TABLE "jobs_job" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "state" varchar(10) NOT NULL, "error" text NOT NULL, "created_at" datetime NOT NULL, "ended_at" datetime NULL, "lane_id" varchar(100) NOT NULL REFERENCES "jobs_lane" ("name") DEFERRABLE INITIALLY DEFERRED);
INSERT INTO "jobs_job" VALUES(1,'done','','2026-12-30 23:45:43.497821','2026-12-30 23:45:44.554725','campaign 1');
INSERT INTO "jobs_job" VALUES(2,'done','','2026-12-30 23:45:44.598577','2026-12-30 23:45:45.349917','campaign 1');
INSERT INTO "jobs_job" VALUES(3,'done','','2026-12-30 23:45:45.534183','2026-12-30 23:45:46.604753','campaign 1');
INSERT INTO "jobs_job" VALUES(4,'done','','2026-12-30 23:45:46.701915','2026-12-30 23:45:46.909915','campaign 1');
INSERT INTO "jobs_job" VALUES(5,'done','','2026-12-30 23:45:46.950257','2026-12-30 23:45:47.132136','campaign 1');
INSERT INTO "jobs_job" VALUES(6,'done','','2026-12-30 23:45:47.201972','2026-12-30 23:45:47.470617','campaign 1');
INSERT INTO "jobs_job" VALUES(7,'done','','2026-12-30 23:45:47.560988','2026-12-30 23:45:48.368685','campaign 1');
INSERT INTO "jobs_job" VALUES(8,'done','','2026-12-30 23:45:48.786851','2026-12-30 23:45:50.834161','campaign 1');
INSERT INTO "jobs_job" VALUES(9,'done','','2026-12-30 23:45:50.822309','2026-12-30 23:45:50.953130','campaign 1');
INSERT INTO "jobs_job" VALUES(10,'done','','2026-12-30 23:45:53.056940','2026-12-30 23:45:53.253193','campaign 1');
INSERT INTO "jobs_job" VALUES(11,'done','','2026-12-30 23:45:53.079908','2026-12-30 23:45:53.318082','campaign 1');
INSERT INTO "jobs_job" VALUES(12,'done','','2026-12-30 23:45:54.062779','2026-12-30 23:45:54.808624','campaign 1');
INSERT INTO "jobs_job" VALUES(13,'done','','2026-12-30 23:45:54.698582','2026-12-30 23:45:54.998209','campaign 1');
INSERT INTO "jobs_job" VALUES(14,'done','','2026-12-30 23:45:54.707019','2026-12-30 23:45:55.148702','campaign 1');
INSERT INTO "jobs_job" VALUES(15,'done','','2026-12-30 23:45:54.891957','2026-12-30 23:45:55.905810','campaign 1');
INSERT INTO "jobs_job" VALUES(16,'done','','2026-12-30 23:45:55.751099','2026-12-30 23:45:56.136113','campaign 1');
INSERT INTO "jobs_job" VALUES(17,'done','','2026-12-30 23:45:55.758060','2026-12-30 23:45:56.265940','campaign 1');
INSERT INTO "jobs_job" VALUES(18,'done','','2026-12-30 23:45:56.047060','2026-12-30 23:45:57.156066','campaign 1');
INSERT INTO "jobs_job" VALUES(19,'done','','2026-12-30 23:45:57.227650','2026-12-30 23:45:57.375112','join 1');
CREATE TABLE "jobs_lane" ("name" varchar(100) NOT NULL PRIMARY KEY);
INSERT INTO "jobs_lane" VALUES('campaign 1');
INSERT INTO "jobs_lane" VALUES('join 1');
CREATE TABLE "jobs_step" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "stage" smallint unsigned NOT NULL CHECK ("stage" >= 0), "kind" varchar(30) NOT NULL, "shard" integer unsigned NOT NULL CHECK ("shard" >= 0), "state" varchar(10) NOT NULL, "attempt" smallint unsigned NOT NULL CHECK ("attempt" >= 0), "progress" real NOT NULL, "seen_at" datetime NULL, "started_at" datetime NULL, "ended_at" datetime NULL, "job_id" bigint NOT NULL REFERENCES "jobs_job" ("id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "one_step_a_shard" UNIQUE ("job_id", "stage", "shard"));
INSERT INTO "jobs_step" VALUES(1,0,'store',0,'done',1,1.0,'2026-12-30 23:45:44.060121','2026-12-30 23:45:43.977909','2026-12-30 23:45:44.059886',1);
INSERT INTO "jobs_step" VALUES(2,1,'propose',0,'done',1,1.0,'2026-12-30 23:45:44.547525','2026-12-30 23:45:44.083100','2026-12-30 23:45:44.547233',1);
INSERT INTO "jobs_step" VALUES(3,0,'store',0,'done',1,1.0,'2026-12-30 23:45:44.834941','2026-12-30 23:45:44.717647','2026-12-30 23:45:44.834592',2);
INSERT INTO "jobs_step" VALUES(4,1,'propose',0,'done',1,1.0,'2026-12-30 23:45:45.347087','2026-12-30 23:45:44.941266','2026-12-30 23:45:45.346793',2);
INSERT INTO "jobs_step" VALUES(5,0,'standardise',0,'done',1,1.0,'2026-12-30 23:45:45.674760','2026-12-30 23:45:45.568696','2026-12-30 23:45:45.674467',3);
INSERT INTO "jobs_step" VALUES(6,1,'block',0,'done',1,1.0,'2026-12-30 23:45:45.816307','2026-12-30 23:45:45.790730','2026-12-30 23:45:45.816171',3);
INSERT INTO "jobs_step" VALUES(7,2,'fit',0,'done',1,1.0,'2026-12-30 23:45:46.088145','2026-12-30 23:45:45.902453','2026-12-30 23:45:46.087923',3);
INSERT INTO "jobs_step" VALUES(8,3,'score',0,'done',1,1.0,'2026-12-30 23:45:46.207597','2026-12-30 23:45:46.122803','2026-12-30 23:45:46.207282',3);
INSERT INTO "jobs_step" VALUES(9,4,'group',0,'done',1,1.0,'2026-12-30 23:45:46.303543','2026-12-30 23:45:46.232004','2026-12-30 23:45:46.303412',3);
INSERT INTO "jobs_step" VALUES(10,5,'publish',0,'done',1,1.0,'2026-12-30 23:45:46.602632','2026-12-30 23:45:46.342673','2026-12-30 23:45:46.602482',3);
INSERT INTO "jobs_step" VALUES(11,0,'store',0,'done',1,1.0,'2026-12-30 23:45:46.878094','2026-12-30 23:45:46.797170','2026-12-30 23:45:46.877921',4);
INSERT INTO "jobs_step" VALUES(12,1,'propose',0,'done',1,1.0,'2026-12-30 23:45:46.907973','2026-12-30 23:45:46.902627','2026-12-30 23:45:46.907846',4);
INSERT INTO "jobs_step" VALUES(13,0,'store',0,'done',1,1.0,'2026-12-30 23:45:47.103664','2026-12-30 23:45:47.014517','2026-12-30 23:45:47.103357',5);
INSERT INTO "jobs_step" VALUES(14,1,'propose',0,'done',1,1.0,'2026-12-30 23:45:47.129464','2026-12-30 23:45:47.120173','2026-12-30 23:45:47.129290',5);
INSERT INTO "jobs_step" VALUES(15,0,'store',0,'done',1,1.0,'2026-12-30 23:45:47.353543','2026-12-30 23:45:47.232955','2026-12-30 23:45:47.353321',6);
INSERT INTO "jobs_step" VALUES(16,1,'propose',0,'done',1,1.0,'2026-12-30 23:45:47.466343','2026-12-30 23:45:47.458950','2026-12-30 23:45:47.466035',6);
INSERT INTO "jobs_step" VALUES(17,0,'update',0,'done',1,1.0,'2026-12-30 23:45:48.072872','2026-12-30 23:45:47.671345','2026-12-30 23:45:48.072676',7);
INSERT INTO "jobs_step" VALUES(18,1,'publish',0,'done',1,1.0,'2026-12-30 23:45:48.366303','2026-12-30 23:45:48.100479','2026-12-30 23:45:48.366104',7);
INSERT INTO "jobs_step" VALUES(19,0,'standardise',0,'done',1,1.0,'2026-12-30 23:45:48.923954','2026-12-30 23:45:48.849798','2026-12-30 23:45:48.923768',8);
INSERT INTO "jobs_step" VALUES(20,1,'block',0,'done',1,1.0,'2026-12-30 23:45:48.988655','2026-12-30 23:45:48.956766','2026-12-30 23:45:48.988472',8);
INSERT INTO "jobs_step" VALUES(21,2,'fit',0,'done',1,1.0,'2026-12-30 23:45:50.181036','2026-12-30 23:45:49.068044','2026-12-30 23:45:50.180887',8);
INSERT INTO "jobs_step" VALUES(22,3,'score',0,'done',1,1.0,'2026-12-30 23:45:50.358283','2026-12-30 23:45:50.261114','2026-12-30 23:45:50.357875',8);
INSERT INTO "jobs_step" VALUES(23,4,'group',0,'done',1,1.0,'2026-12-30 23:45:50.565855','2026-12-30 23:45:50.476568','2026-12-30 23:45:50.565645',8);
INSERT INTO "jobs_step" VALUES(24,5,'publish',0,'done',1,1.0,'2026-12-30 23:45:50.832140','2026-12-30 23:45:50.587233','2026-12-30 23:45:50.831965',8);
INSERT INTO "jobs_step" VALUES(25,0,'weigh',0,'done',1,1.0,'2026-12-30 23:45:50.950188','2026-12-30 23:45:50.921903','2026-12-30 23:45:50.949905',9);
INSERT INTO "jobs_step" VALUES(26,0,'sample',0,'done',1,1.0,'2026-12-30 23:45:53.250905','2026-12-30 23:45:53.161085','2026-12-30 23:45:53.250733',10);
INSERT INTO "jobs_step" VALUES(27,0,'weigh',0,'done',1,1.0,'2026-12-30 23:45:53.314930','2026-12-30 23:45:53.268304','2026-12-30 23:45:53.314602',11);
INSERT INTO "jobs_step" VALUES(28,0,'erase',0,'done',1,1.0,'2026-12-30 23:45:54.166192','2026-12-30 23:45:54.119288','2026-12-30 23:45:54.166051',12);
INSERT INTO "jobs_step" VALUES(30,1,'update',0,'done',1,1.0,'2026-12-30 23:45:54.438820','2026-12-30 23:45:54.239103','2026-12-30 23:45:54.438672',12);
INSERT INTO "jobs_step" VALUES(31,2,'publish',0,'done',1,1.0,'2026-12-30 23:45:54.718636','2026-12-30 23:45:54.453054','2026-12-30 23:45:54.718351',12);
INSERT INTO "jobs_step" VALUES(32,3,'scrub',0,'done',1,1.0,'2026-12-30 23:45:54.806118','2026-12-30 23:45:54.777826','2026-12-30 23:45:54.805891',12);
INSERT INTO "jobs_step" VALUES(33,0,'sample',0,'done',1,1.0,'2026-12-30 23:45:54.996194','2026-12-30 23:45:54.897574','2026-12-30 23:45:54.996021',13);
INSERT INTO "jobs_step" VALUES(34,0,'weigh',0,'done',1,1.0,'2026-12-30 23:45:55.145888','2026-12-30 23:45:55.102084','2026-12-30 23:45:55.145528',14);
INSERT INTO "jobs_step" VALUES(35,0,'erase',0,'done',1,1.0,'2026-12-30 23:45:55.264791','2026-12-30 23:45:55.215140','2026-12-30 23:45:55.264530',15);
INSERT INTO "jobs_step" VALUES(37,1,'update',0,'done',1,1.0,'2026-12-30 23:45:55.485497','2026-12-30 23:45:55.331037','2026-12-30 23:45:55.485308',15);
INSERT INTO "jobs_step" VALUES(38,2,'publish',0,'done',1,1.0,'2026-12-30 23:45:55.777292','2026-12-30 23:45:55.551326','2026-12-30 23:45:55.777087',15);
INSERT INTO "jobs_step" VALUES(39,3,'scrub',0,'done',1,1.0,'2026-12-30 23:45:55.903487','2026-12-30 23:45:55.879616','2026-12-30 23:45:55.903267',15);
INSERT INTO "jobs_step" VALUES(40,0,'sample',0,'done',1,1.0,'2026-12-30 23:45:56.131059','2026-12-30 23:45:55.991964','2026-12-30 23:45:56.130906',16);
INSERT INTO "jobs_step" VALUES(41,0,'weigh',0,'done',1,1.0,'2026-12-30 23:45:56.263437','2026-12-30 23:45:56.218139','2026-12-30 23:45:56.262943',17);
INSERT INTO "jobs_step" VALUES(42,0,'standardise',0,'done',1,1.0,'2026-12-30 23:45:56.419945','2026-12-30 23:45:56.331331','2026-12-30 23:45:56.419757',18);
INSERT INTO "jobs_step" VALUES(43,1,'block',0,'done',1,1.0,'2026-12-30 23:45:56.473561','2026-12-30 23:45:56.440758','2026-12-30 23:45:56.473369',18);
INSERT INTO "jobs_step" VALUES(44,2,'fit',0,'done',1,1.0,'2026-12-30 23:45:56.558270','2026-12-30 23:45:56.550606','2026-12-30 23:45:56.558141',18);
INSERT INTO "jobs_step" VALUES(45,3,'score',0,'done',1,1.0,'2026-12-30 23:45:56.740552','2026-12-30 23:45:56.661232','2026-12-30 23:45:56.740244',18);
INSERT INTO "jobs_step" VALUES(46,4,'group',0,'done',1,1.0,'2026-12-30 23:45:56.849173','2026-12-30 23:45:56.772454','2026-12-30 23:45:56.849025',18);
INSERT INTO "jobs_step" VALUES(47,5,'compare',0,'done',1,1.0,'2026-12-30 23:45:57.149352','2026-12-30 23:45:56.884146','2026-12-30 23:45:57.149169',18);
INSERT INTO "jobs_step" VALUES(48,0,'join',0,'done',1,1.0,'2026-12-30 23:45:57.372411','2026-12-30 23:45:57.317232','2026-12-30 23:45:57.372165',19);
CREATE TABLE "joins_join" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "left_file" varchar(100) NOT NULL, "left_name" varchar(200) NOT NULL, "left_sheet" varchar(100) NOT NULL, "left_columns" text NOT NULL CHECK ((JSON_VALID("left_columns") OR "left_columns" IS NULL)), "right_file" varchar(100) NOT NULL, "right_name" varchar(200) NOT NULL, "right_sheet" varchar(100) NOT NULL, "right_columns" text NOT NULL CHECK ((JSON_VALID("right_columns") OR "right_columns" IS NULL)), "options" text NOT NULL CHECK ((JSON_VALID("options") OR "options" IS NULL)), "counts" text NOT NULL CHECK ((JSON_VALID("counts") OR "counts" IS NULL)), "warnings" text NOT NULL CHECK ((JSON_VALID("warnings") OR "warnings" IS NULL)), "created_at" datetime NOT NULL, "job_id" bigint NULL UNIQUE REFERENCES "jobs_job" ("id") DEFERRABLE INITIALLY DEFERRED, "user_id" bigint NOT NULL REFERENCES "accounts_user" ("id") DEFERRABLE INITIALLY DEFERRED);
INSERT INTO "joins_join" VALUES(1,'uploads/08121f0f28e947028f706bac0c48667e','erp.csv','','["id", "name", "street", "postcode", "phone", "email", "vat_number"]','uploads/9d4bac9f23734f6e9ad008de38363b97','changes.csv','','["id", "name", "street", "postcode", "phone", "email", "vat_number", "_removed"]','{"method": "levenshtein", "threshold": 2.0, "best": false, "right_prefix": "", "score_column": "score", "date_order": "", "decimal_mark": "", "fuzzy_left": "name", "fuzzy_right": "name", "exact0_left": "", "exact0_right": "", "exact1_left": "", "exact1_right": "", "exact2_left": "", "exact2_right": "", "exact": []}','{"unique": 1, "multi": 0, "unmatched": 44}','[]','2026-12-30 23:45:57.199168',19,1);
CREATE TABLE "labels_action" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "kind" varchar(10) NOT NULL, "at" datetime NOT NULL, "by_id" bigint NOT NULL REFERENCES "accounts_user" ("id") DEFERRABLE INITIALLY DEFERRED, "campaign_id" bigint NOT NULL REFERENCES "campaigns_campaign" ("id") DEFERRABLE INITIALLY DEFERRED, "undoes_id" bigint NULL UNIQUE REFERENCES "labels_action" ("id") DEFERRABLE INITIALLY DEFERRED);
INSERT INTO "labels_action" VALUES(1,'import','2026-12-30 23:45:48.484157',1,1,NULL);
INSERT INTO "labels_action" VALUES(2,'answer','2026-12-30 23:45:50.934494',1,1,NULL);
INSERT INTO "labels_action" VALUES(3,'answer','2026-12-30 23:45:51.212944',1,1,NULL);
INSERT INTO "labels_action" VALUES(4,'answer','2026-12-30 23:45:51.482826',1,1,NULL);
INSERT INTO "labels_action" VALUES(5,'answer','2026-12-30 23:45:51.750177',1,1,NULL);
INSERT INTO "labels_action" VALUES(6,'correction','2026-12-30 23:45:52.001876',1,1,NULL);
INSERT INTO "labels_action" VALUES(7,'correction','2026-12-30 23:45:52.244652',1,1,NULL);
INSERT INTO "labels_action" VALUES(8,'override','2026-12-30 23:45:52.541646',1,1,NULL);
INSERT INTO "labels_action" VALUES(9,'override','2026-12-30 23:45:52.802291',1,1,NULL);
INSERT INTO "labels_action" VALUES(10,'answer','2026-12-30 23:45:53.511239',1,1,NULL);
INSERT INTO "labels_action" VALUES(11,'answer','2026-12-30 23:45:53.562739',1,1,NULL);
INSERT INTO "labels_action" VALUES(12,'answer','2026-12-30 23:45:53.604894',1,1,NULL);
INSERT INTO "labels_action" VALUES(13,'answer','2026-12-30 23:45:53.657526',1,1,NULL);
INSERT INTO "labels_action" VALUES(14,'answer','2026-12-30 23:45:53.786110',1,1,NULL);
CREATE TABLE "labels_decision" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "verdict" varchar(10) NOT NULL, "origin" varchar(10) NOT NULL, "score" smallint NULL, "steward" varchar(150) NOT NULL, "at" datetime NOT NULL, "action_id" bigint NOT NULL REFERENCES "labels_action" ("id") DEFERRABLE INITIALLY DEFERRED, "campaign_id" bigint NOT NULL REFERENCES "campaigns_campaign" ("id") DEFERRABLE INITIALLY DEFERRED, "left_id" bigint NOT NULL REFERENCES "sources_record" ("id") DEFERRABLE INITIALLY DEFERRED, "left_version_id" bigint NOT NULL, "right_id" bigint NULL REFERENCES "sources_record" ("id") DEFERRABLE INITIALLY DEFERRED, "right_version_id" bigint NULL, "rule_set_id" bigint NULL REFERENCES "campaigns_rulesetversion" ("id") DEFERRABLE INITIALLY DEFERRED, "supersedes_id" bigint NULL);
INSERT INTO "labels_decision" VALUES(1,'match','import',9997,'admin','2026-12-30 23:45:48.484157',1,1,1,1,7,7,5,NULL);
INSERT INTO "labels_decision" VALUES(2,'match','import',8999,'admin','2026-12-30 23:45:48.484157',1,1,2,2,11,11,5,NULL);
INSERT INTO "labels_decision" VALUES(3,'match','import',8999,'admin','2026-12-30 23:45:48.484157',1,1,2,2,58,58,5,NULL);
INSERT INTO "labels_decision" VALUES(4,'match','import',9999,'admin','2026-12-30 23:45:48.484157',1,1,3,3,24,24,5,NULL);
INSERT INTO "labels_decision" VALUES(5,'match','import',9996,'admin','2026-12-30 23:45:48.484157',1,1,3,3,41,41,5,NULL);
INSERT INTO "labels_decision" VALUES(6,'match','import',9998,'admin','2026-12-30 23:45:48.484157',1,1,5,5,54,54,5,NULL);
INSERT INTO "labels_decision" VALUES(7,'match','import',9999,'admin','2026-12-30 23:45:48.484157',1,1,8,8,53,53,5,NULL);
INSERT INTO "labels_decision" VALUES(8,'match','import',9996,'admin','2026-12-30 23:45:48.484157',1,1,8,8,57,57,5,NULL);
INSERT INTO "labels_decision" VALUES(9,'match','import',8999,'admin','2026-12-30 23:45:48.484157',1,1,9,9,27,27,5,NULL);
INSERT INTO "labels_decision" VALUES(10,'match','import',9999,'admin','2026-12-30 23:45:48.484157',1,1,9,9,69,69,5,NULL);
INSERT INTO "labels_decision" VALUES(11,'match','import',9999,'admin','2026-12-30 23:45:48.484157',1,1,11,11,58,58,5,NULL);
INSERT INTO "labels_decision" VALUES(12,'match','import',9997,'admin','2026-12-30 23:45:48.484157',1,1,12,12,21,21,5,NULL);
INSERT INTO "labels_decision" VALUES(13,'distinct','import',NULL,'admin','2026-12-30 23:45:48.484157',1,1,1,1,8,8,5,NULL);
INSERT INTO "labels_decision" VALUES(14,'distinct','import',NULL,'admin','2026-12-30 23:45:48.484157',1,1,1,1,53,53,5,NULL);
INSERT INTO "labels_decision" VALUES(15,'distinct','import',NULL,'admin','2026-12-30 23:45:48.484157',1,1,1,1,57,57,5,NULL);
INSERT INTO "labels_decision" VALUES(16,'distinct','import',NULL,'admin','2026-12-30 23:45:48.484157',1,1,4,4,16,16,5,NULL);
INSERT INTO "labels_decision" VALUES(17,'distinct','import',NULL,'admin','2026-12-30 23:45:48.484157',1,1,4,4,20,20,5,NULL);
INSERT INTO "labels_decision" VALUES(18,'distinct','import',NULL,'admin','2026-12-30 23:45:48.484157',1,1,4,4,40,40,5,NULL);
INSERT INTO "labels_decision" VALUES(19,'distinct','import',NULL,'admin','2026-12-30 23:45:48.484157',1,1,4,4,52,52,5,NULL);
INSERT INTO "labels_decision" VALUES(20,'distinct','import',NULL,'admin','2026-12-30 23:45:48.484157',1,1,5,5,28,28,5,NULL);
INSERT INTO "labels_decision" VALUES(21,'distinct','import',NULL,'admin','2026-12-30 23:45:48.484157',1,1,5,5,71,71,5,NULL);
INSERT INTO "labels_decision" VALUES(22,'distinct','import',NULL,'admin','2026-12-30 23:45:48.484157',1,1,5,5,75,75,5,NULL);
INSERT INTO "labels_decision" VALUES(23,'distinct','import',NULL,'admin','2026-12-30 23:45:48.484157',1,1,6,6,25,25,5,NULL);
INSERT INTO "labels_decision" VALUES(24,'distinct','import',NULL,'admin','2026-12-30 23:45:48.484157',1,1,6,6,32,32,5,NULL);
INSERT INTO "labels_decision" VALUES(25,'match','review',NULL,'admin','2026-12-30 23:45:50.934494',2,1,42,42,43,43,7,NULL);
INSERT INTO "labels_decision" VALUES(26,'match','review',NULL,'admin','2026-12-30 23:45:51.212944',3,1,43,43,44,44,7,NULL);
INSERT INTO "labels_decision" VALUES(27,'distinct','review',NULL,'admin','2026-12-30 23:45:51.482826',4,1,23,23,67,67,7,NULL);
INSERT INTO "labels_decision" VALUES(28,'unsure','review',9919,'admin','2026-12-30 23:45:51.750177',5,1,12,12,73,73,7,NULL);
INSERT INTO "labels_decision" VALUES(29,'match','search',9991,'admin','2026-12-30 23:45:52.001876',6,1,22,22,61,61,7,NULL);
INSERT INTO "labels_decision" VALUES(30,'distinct','search',NULL,'admin','2026-12-30 23:45:52.244652',7,1,31,31,45,45,7,NULL);
INSERT INTO "labels_decision" VALUES(31,'','search',NULL,'admin','2026-12-30 23:45:52.541646',8,1,10,10,NULL,NULL,NULL,NULL);
INSERT INTO "labels_decision" VALUES(32,'','search',NULL,'admin','2026-12-30 23:45:52.802291',9,1,9,9,NULL,NULL,NULL,NULL);
INSERT INTO "labels_decision" VALUES(33,'match','audit',8999,'admin','2026-12-30 23:45:53.511239',10,1,21,21,73,73,7,NULL);
INSERT INTO "labels_decision" VALUES(34,'match','audit',9655,'admin','2026-12-30 23:45:53.562739',11,1,47,47,76,76,7,NULL);
INSERT INTO "labels_decision" VALUES(35,'distinct','audit',3142,'admin','2026-12-30 23:45:53.604894',12,1,50,50,55,55,7,NULL);
INSERT INTO "labels_decision" VALUES(36,'match','audit',10000,'admin','2026-12-30 23:45:53.657526',13,1,25,25,46,46,7,NULL);
INSERT INTO "labels_decision" VALUES(37,'distinct','audit',NULL,'admin','2026-12-30 23:45:53.786110',14,1,50,50,76,76,7,NULL);
CREATE TABLE "labels_label" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "verdict" varchar(10) NOT NULL, "is_stale" bool NOT NULL, "campaign_id" bigint NOT NULL REFERENCES "campaigns_campaign" ("id") DEFERRABLE INITIALLY DEFERRED, "decision_id" bigint NOT NULL UNIQUE REFERENCES "labels_decision" ("id") DEFERRABLE INITIALLY DEFERRED, "left_id" bigint NOT NULL REFERENCES "sources_record" ("id") DEFERRABLE INITIALLY DEFERRED, "right_id" bigint NOT NULL REFERENCES "sources_record" ("id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "one_label_a_pair" UNIQUE ("left_id", "right_id"));
INSERT INTO "labels_label" VALUES(1,'match',0,1,1,1,7);
INSERT INTO "labels_label" VALUES(2,'match',0,1,2,2,11);
INSERT INTO "labels_label" VALUES(3,'match',0,1,3,2,58);
INSERT INTO "labels_label" VALUES(4,'match',0,1,4,3,24);
INSERT INTO "labels_label" VALUES(5,'match',0,1,5,3,41);
INSERT INTO "labels_label" VALUES(6,'match',0,1,6,5,54);
INSERT INTO "labels_label" VALUES(7,'match',0,1,7,8,53);
INSERT INTO "labels_label" VALUES(8,'match',0,1,8,8,57);
INSERT INTO "labels_label" VALUES(9,'match',0,1,9,9,27);
INSERT INTO "labels_label" VALUES(10,'match',0,1,10,9,69);
INSERT INTO "labels_label" VALUES(11,'match',0,1,11,11,58);
INSERT INTO "labels_label" VALUES(12,'match',0,1,12,12,21);
INSERT INTO "labels_label" VALUES(13,'distinct',0,1,13,1,8);
INSERT INTO "labels_label" VALUES(14,'distinct',0,1,14,1,53);
INSERT INTO "labels_label" VALUES(15,'distinct',0,1,15,1,57);
INSERT INTO "labels_label" VALUES(16,'distinct',0,1,16,4,16);
INSERT INTO "labels_label" VALUES(17,'distinct',0,1,17,4,20);
INSERT INTO "labels_label" VALUES(18,'distinct',0,1,18,4,40);
INSERT INTO "labels_label" VALUES(19,'distinct',0,1,19,4,52);
INSERT INTO "labels_label" VALUES(20,'distinct',0,1,20,5,28);
INSERT INTO "labels_label" VALUES(21,'distinct',0,1,21,5,71);
INSERT INTO "labels_label" VALUES(22,'distinct',0,1,22,5,75);
INSERT INTO "labels_label" VALUES(23,'distinct',0,1,23,6,25);
INSERT INTO "labels_label" VALUES(24,'distinct',0,1,24,6,32);
INSERT INTO "labels_label" VALUES(25,'match',0,1,25,42,43);
INSERT INTO "labels_label" VALUES(26,'match',0,1,26,43,44);
INSERT INTO "labels_label" VALUES(27,'distinct',0,1,27,23,67);
INSERT INTO "labels_label" VALUES(28,'unsure',0,1,28,12,73);
INSERT INTO "labels_label" VALUES(29,'match',0,1,29,22,61);
INSERT INTO "labels_label" VALUES(30,'distinct',0,1,30,31,45);
INSERT INTO "labels_label" VALUES(31,'match',0,1,33,21,73);
INSERT INTO "labels_label" VALUES(32,'match',0,1,34,47,76);
INSERT INTO "labels_label" VALUES(33,'distinct',0,1,35,50,55);
INSERT INTO "labels_label" VALUES(34,'match',0,1,36,25,46);
INSERT INTO "labels_label" VALUES(35,'distinct',0,1,37,50,76);
CREATE TABLE "quality_draw" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "design" varchar(100) NOT NULL, "score" smallint NULL, "stratum" smallint NOT NULL, "place" integer unsigned NOT NULL CHECK ("place" >= 0), "turn" integer unsigned NOT NULL CHECK ("turn" >= 0), "chance" real NOT NULL, "campaign_id" bigint NOT NULL REFERENCES "campaigns_campaign" ("id") DEFERRABLE INITIALLY DEFERRED, "left_id" bigint NOT NULL REFERENCES "sources_record" ("id") DEFERRABLE INITIALLY DEFERRED, "right_id" bigint NOT NULL REFERENCES "sources_record" ("id") DEFERRABLE INITIALLY DEFERRED, "run_id" bigint NULL REFERENCES "runs_run" ("id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "one_draw_a_pair" UNIQUE ("left_id", "right_id"));
INSERT INTO "quality_draw" VALUES(1,'seed 1 size 40 merge 9000',8999,8000,0,0,0.5,1,21,73,5);
INSERT INTO "quality_draw" VALUES(2,'seed 1 size 40 merge 9000',9655,9500,0,1,1.0,1,47,76,5);
INSERT INTO "quality_draw" VALUES(3,'seed 1 size 40 merge 9000',3142,3000,0,2,1.0,1,50,55,5);
INSERT INTO "quality_draw" VALUES(4,'seed 1 size 40 merge 9000',10000,10000,0,3,6.66666666666666629659e-01,1,25,46,5);
INSERT INTO "quality_draw" VALUES(5,'seed 1 size 40 merge 9000',NULL,0,0,4,2.64705882352941179735e-01,1,50,76,5);
INSERT INTO "quality_draw" VALUES(6,'seed 1 size 40 merge 9000',9992,9900,0,5,6.52173913043478270523e-01,1,62,64,5);
INSERT INTO "quality_draw" VALUES(7,'seed 1 size 40 merge 9000',NULL,0,1,6,2.64705882352941179735e-01,1,46,59,5);
INSERT INTO "quality_draw" VALUES(8,'seed 1 size 40 merge 9000',10000,10000,1,7,6.66666666666666629659e-01,1,9,69,5);
INSERT INTO "quality_draw" VALUES(9,'seed 1 size 40 merge 9000',9990,9900,1,8,6.52173913043478270523e-01,1,3,41,5);
INSERT INTO "quality_draw" VALUES(10,'seed 1 size 40 merge 9000',8999,8000,1,9,0.5,1,9,27,5);
INSERT INTO "quality_draw" VALUES(11,'seed 1 size 40 merge 9000',NULL,0,2,10,2.64705882352941179735e-01,1,31,70,5);
INSERT INTO "quality_draw" VALUES(12,'seed 1 size 40 merge 9000',9990,9900,2,11,6.52173913043478270523e-01,1,36,51,5);
INSERT INTO "quality_draw" VALUES(13,'seed 1 size 40 merge 9000',NULL,0,3,12,2.64705882352941179735e-01,1,32,59,5);
INSERT INTO "quality_draw" VALUES(14,'seed 1 size 40 merge 9000',9919,9900,3,13,6.52173913043478270523e-01,1,12,73,5);
INSERT INTO "quality_draw" VALUES(15,'seed 1 size 40 merge 9000',NULL,0,4,14,2.64705882352941179735e-01,1,63,69,5);
INSERT INTO "quality_draw" VALUES(16,'seed 1 size 40 merge 9000',9999,9900,4,15,6.52173913043478270523e-01,1,3,24,5);
INSERT INTO "quality_draw" VALUES(17,'seed 1 size 40 merge 9000',NULL,0,5,16,2.64705882352941179735e-01,1,5,71,5);
INSERT INTO "quality_draw" VALUES(18,'seed 1 size 40 merge 9000',9999,9900,5,17,6.52173913043478270523e-01,1,24,41,5);
INSERT INTO "quality_draw" VALUES(19,'seed 1 size 40 merge 9000',NULL,0,6,18,2.64705882352941179735e-01,1,39,61,5);
INSERT INTO "quality_draw" VALUES(20,'seed 1 size 40 merge 9000',NULL,0,7,19,2.64705882352941179735e-01,1,20,40,5);
INSERT INTO "quality_draw" VALUES(21,'seed 1 size 40 merge 9000',9999,9900,6,20,6.52173913043478270523e-01,1,8,53,5);
INSERT INTO "quality_draw" VALUES(22,'seed 1 size 40 merge 9000',NULL,0,8,21,2.64705882352941179735e-01,1,6,59,5);
INSERT INTO "quality_draw" VALUES(23,'seed 1 size 40 merge 9000',9992,9900,7,22,6.52173913043478270523e-01,1,5,54,5);
INSERT INTO "quality_draw" VALUES(24,'seed 1 size 40 merge 9000',NULL,0,9,23,2.64705882352941179735e-01,1,31,48,5);
INSERT INTO "quality_draw" VALUES(25,'seed 1 size 40 merge 9000',9992,9900,8,24,6.52173913043478270523e-01,1,15,68,5);
INSERT INTO "quality_draw" VALUES(26,'seed 1 size 40 merge 9000',NULL,0,10,25,2.64705882352941179735e-01,1,7,8,5);
INSERT INTO "quality_draw" VALUES(27,'seed 1 size 40 merge 9000',9999,9900,9,26,6.52173913043478270523e-01,1,53,57,5);
INSERT INTO "quality_draw" VALUES(28,'seed 1 size 40 merge 9000',NULL,0,11,27,2.64705882352941179735e-01,1,4,20,5);
INSERT INTO "quality_draw" VALUES(29,'seed 1 size 40 merge 9000',9990,9900,10,28,6.52173913043478270523e-01,1,28,71,5);
INSERT INTO "quality_draw" VALUES(30,'seed 1 size 40 merge 9000',NULL,0,12,29,2.64705882352941179735e-01,1,47,55,5);
INSERT INTO "quality_draw" VALUES(31,'seed 1 size 40 merge 9000',8999,8000,2,30,0.5,1,27,69,5);
INSERT INTO "quality_draw" VALUES(32,'seed 1 size 40 merge 9000',9999,9900,11,31,6.52173913043478270523e-01,1,28,75,5);
INSERT INTO "quality_draw" VALUES(33,'seed 1 size 40 merge 9000',NULL,0,13,32,2.64705882352941179735e-01,1,23,67,5);
INSERT INTO "quality_draw" VALUES(34,'seed 1 size 40 merge 9000',NULL,0,14,33,2.64705882352941179735e-01,1,55,65,5);
INSERT INTO "quality_draw" VALUES(35,'seed 1 size 40 merge 9000',9989,9900,12,34,6.52173913043478270523e-01,1,8,57,5);
INSERT INTO "quality_draw" VALUES(36,'seed 1 size 40 merge 9000',NULL,0,15,35,2.64705882352941179735e-01,1,17,56,5);
INSERT INTO "quality_draw" VALUES(37,'seed 1 size 40 merge 9000',9992,9900,13,36,6.52173913043478270523e-01,1,29,60,5);
INSERT INTO "quality_draw" VALUES(38,'seed 1 size 40 merge 9000',NULL,0,16,37,2.64705882352941179735e-01,1,67,74,5);
INSERT INTO "quality_draw" VALUES(39,'seed 1 size 40 merge 9000',9991,9900,14,38,6.52173913043478270523e-01,1,22,61,5);
INSERT INTO "quality_draw" VALUES(40,'seed 1 size 40 merge 9000',NULL,0,17,39,2.64705882352941179735e-01,1,56,60,5);
CREATE TABLE "quality_miss" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "reason" varchar(10) NOT NULL, "left_id" bigint NOT NULL REFERENCES "sources_record" ("id") DEFERRABLE INITIALLY DEFERRED, "right_id" bigint NOT NULL REFERENCES "sources_record" ("id") DEFERRABLE INITIALLY DEFERRED, "run_id" bigint NOT NULL REFERENCES "runs_run" ("id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "one_miss_a_pair" UNIQUE ("left_id", "right_id", "run_id"));
INSERT INTO "quality_miss" VALUES(5,'uncompared',42,43,5);
INSERT INTO "quality_miss" VALUES(6,'uncompared',43,44,5);
CREATE TABLE "quality_misscheck" ("campaign_id" bigint NOT NULL PRIMARY KEY REFERENCES "campaigns_campaign" ("id") DEFERRABLE INITIALLY DEFERRED, "generation" integer unsigned NOT NULL CHECK ("generation" >= 0), "job_id" bigint NOT NULL UNIQUE REFERENCES "jobs_job" ("id") DEFERRABLE INITIALLY DEFERRED);
INSERT INTO "quality_misscheck" VALUES(1,17,17);
CREATE TABLE "quality_sample" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "description" varchar(100) NOT NULL, "drawn_at" datetime NOT NULL, "is_carried_over" bool NOT NULL, "sizes" text NOT NULL CHECK ((JSON_VALID("sizes") OR "sizes" IS NULL)), "taught_until" datetime NULL, "campaign_id" bigint NOT NULL REFERENCES "campaigns_campaign" ("id") DEFERRABLE INITIALLY DEFERRED, "drawn_by_id" bigint NOT NULL REFERENCES "accounts_user" ("id") DEFERRABLE INITIALLY DEFERRED, "job_id" bigint NOT NULL UNIQUE REFERENCES "jobs_job" ("id") DEFERRABLE INITIALLY DEFERRED, "run_id" bigint NULL REFERENCES "runs_run" ("id") DEFERRABLE INITIALLY DEFERRED);
INSERT INTO "quality_sample" VALUES(1,'seed 1 size 40 merge 9000','2026-12-30 23:45:53.060439',1,'[[0, null, 68], [3000, 3142, 1], [8000, 8999, 6], [9500, 9655, 1], [9900, 9919, 1], [9900, 9989, 1], [9900, 9990, 4], [9900, 9991, 6], [9900, 9992, 4], [9900, 9999, 7], [10000, 10000, 3]]','2026-12-30 23:45:50.176992',1,1,16,5);
CREATE TABLE "review_answer" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "at" datetime NOT NULL, "said" text NOT NULL CHECK ((JSON_VALID("said") OR "said" IS NULL)), "state_before" varchar(12) NOT NULL, "is_standing" bool NOT NULL, "is_undone" bool NOT NULL, "action_id" bigint NOT NULL REFERENCES "labels_action" ("id") DEFERRABLE INITIALLY DEFERRED, "blind_to_id" bigint NULL REFERENCES "review_answer" ("id") DEFERRABLE INITIALLY DEFERRED, "by_id" bigint NOT NULL REFERENCES "accounts_user" ("id") DEFERRABLE INITIALLY DEFERRED, "task_id" bigint NOT NULL REFERENCES "review_task" ("id") DEFERRABLE INITIALLY DEFERRED);
INSERT INTO "review_answer" VALUES(1,'2026-12-30 23:45:50.936872','{"verdict": "match", "versions": [42, 43]}','new',1,0,2,NULL,1,11);
INSERT INTO "review_answer" VALUES(2,'2026-12-30 23:45:51.215606','{"verdict": "match", "versions": [43, 44]}','new',1,0,3,NULL,1,12);
INSERT INTO "review_answer" VALUES(3,'2026-12-30 23:45:51.484969','{"verdict": "distinct", "versions": [23, 67]}','new',1,0,4,NULL,1,13);
INSERT INTO "review_answer" VALUES(4,'2026-12-30 23:45:51.752386','{"verdict": "unsure", "versions": [12, 73]}','new',1,0,5,NULL,1,14);
INSERT INTO "review_answer" VALUES(5,'2026-12-30 23:45:53.513418','{"verdict": "match", "versions": [21, 73]}','new',1,0,10,NULL,1,16);
INSERT INTO "review_answer" VALUES(6,'2026-12-30 23:45:53.564914','{"verdict": "match", "versions": [47, 76]}','new',1,0,11,NULL,1,17);
INSERT INTO "review_answer" VALUES(7,'2026-12-30 23:45:53.608466','{"verdict": "distinct", "versions": [50, 55]}','new',1,0,12,NULL,1,18);
INSERT INTO "review_answer" VALUES(8,'2026-12-30 23:45:53.660254','{"verdict": "match", "versions": [25, 46]}','new',1,0,13,NULL,1,19);
INSERT INTO "review_answer" VALUES(9,'2026-12-30 23:45:53.789609','{"verdict": "distinct", "versions": [50, 76]}','new',1,0,14,NULL,1,20);
CREATE TABLE "review_comment" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "at" datetime NOT NULL, "text" text NOT NULL, "by_id" bigint NOT NULL REFERENCES "accounts_user" ("id") DEFERRABLE INITIALLY DEFERRED, "task_id" bigint NOT NULL REFERENCES "review_task" ("id") DEFERRABLE INITIALLY DEFERRED);
INSERT INTO "review_comment" VALUES(1,'2026-12-30 23:45:52.513994','Purchasing will know whether these share an owner.',1,15);
CREATE TABLE "review_skip" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "user_id" bigint NOT NULL REFERENCES "accounts_user" ("id") DEFERRABLE INITIALLY DEFERRED, "task_id" bigint NOT NULL REFERENCES "review_task" ("id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "one_skip_a_steward" UNIQUE ("task_id", "user_id"));
CREATE TABLE "review_task" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "queue" varchar(10) NOT NULL, "records" text NULL CHECK ((JSON_VALID("records") OR "records" IS NULL)), "reason" varchar(10) NOT NULL, "state" varchar(12) DEFAULT 'new' NOT NULL, "outcome" varchar(10) DEFAULT '' NOT NULL, "after_decision" bigint DEFAULT 0 NOT NULL, "priority" smallint DEFAULT 0 NOT NULL, "rank" integer DEFAULT 0 NOT NULL, "score" smallint NULL, "due" date NULL, "held_until" datetime NULL, "assignee_id" bigint NULL REFERENCES "accounts_user" ("id") DEFERRABLE INITIALLY DEFERRED, "campaign_id" bigint NOT NULL REFERENCES "campaigns_campaign" ("id") DEFERRABLE INITIALLY DEFERRED, "holder_id" bigint NULL REFERENCES "accounts_user" ("id") DEFERRABLE INITIALLY DEFERRED, "left_id" bigint NOT NULL REFERENCES "sources_record" ("id") DEFERRABLE INITIALLY DEFERRED, "right_id" bigint NOT NULL REFERENCES "sources_record" ("id") DEFERRABLE INITIALLY DEFERRED, "group_id" bigint NULL REFERENCES "review_task" ("id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "one_task_a_question" UNIQUE ("left_id", "right_id", "queue"));
INSERT INTO "review_task" VALUES(1,'review',NULL,'doubtful','resolved','settled',0,0,3142,3142,NULL,NULL,NULL,1,NULL,50,55,NULL);
INSERT INTO "review_task" VALUES(2,'review',NULL,'doubtful','resolved','settled',0,0,-8999,8999,NULL,NULL,NULL,1,NULL,2,58,8);
INSERT INTO "review_task" VALUES(3,'review',NULL,'doubtful','new','',0,0,8999,8999,NULL,NULL,NULL,1,NULL,59,72,NULL);
INSERT INTO "review_task" VALUES(4,'review',NULL,'doubtful','resolved','settled',0,0,-8999,8999,NULL,NULL,NULL,1,NULL,27,69,9);
INSERT INTO "review_task" VALUES(5,'review',NULL,'doubtful','resolved','settled',0,0,-8999,8999,NULL,NULL,NULL,1,NULL,21,73,10);
INSERT INTO "review_task" VALUES(6,'review',NULL,'doubtful','resolved','settled',0,0,-8999,8999,NULL,NULL,NULL,1,NULL,2,11,8);
INSERT INTO "review_task" VALUES(7,'review',NULL,'doubtful','resolved','settled',0,0,-8999,8999,NULL,NULL,NULL,1,NULL,9,27,9);
INSERT INTO "review_task" VALUES(8,'groups','[2, 11, 58]','doubtful','resolved','settled',0,0,0,NULL,NULL,NULL,NULL,1,NULL,2,2,NULL);
INSERT INTO "review_task" VALUES(9,'groups','[9, 27, 69]','doubtful','resolved','settled',0,0,0,NULL,NULL,NULL,NULL,1,NULL,9,9,NULL);
INSERT INTO "review_task" VALUES(10,'groups','[12, 21, 73]','doubtful','resolved','settled',0,0,0,NULL,NULL,NULL,NULL,1,NULL,12,12,NULL);
INSERT INTO "review_task" VALUES(11,'review',NULL,'asked','resolved','answered',0,0,0,NULL,NULL,NULL,NULL,1,NULL,42,43,NULL);
INSERT INTO "review_task" VALUES(12,'review',NULL,'asked','resolved','answered',0,0,0,NULL,NULL,NULL,NULL,1,NULL,43,44,NULL);
INSERT INTO "review_task" VALUES(13,'review',NULL,'asked','resolved','answered',0,0,0,NULL,NULL,NULL,NULL,1,NULL,23,67,NULL);
INSERT INTO "review_task" VALUES(14,'review',NULL,'asked','resolved','answered',0,0,0,NULL,NULL,NULL,NULL,1,NULL,12,73,NULL);
INSERT INTO "review_task" VALUES(15,'review',NULL,'asked','new','',0,1,0,NULL,NULL,NULL,2,1,NULL,6,59,NULL);
INSERT INTO "review_task" VALUES(16,'audit',NULL,'asked','resolved','answered',0,0,0,8999,NULL,NULL,NULL,1,NULL,21,73,NULL);
INSERT INTO "review_task" VALUES(17,'audit',NULL,'asked','resolved','answered',0,0,-1,9655,NULL,NULL,NULL,1,NULL,47,76,NULL);
INSERT INTO "review_task" VALUES(18,'audit',NULL,'asked','resolved','answered',0,0,-2,3142,NULL,NULL,NULL,1,NULL,50,55,NULL);
INSERT INTO "review_task" VALUES(19,'audit',NULL,'asked','resolved','answered',0,0,-3,10000,NULL,NULL,NULL,1,NULL,25,46,NULL);
INSERT INTO "review_task" VALUES(20,'audit',NULL,'asked','resolved','answered',0,0,-4,NULL,NULL,NULL,NULL,1,NULL,50,76,NULL);
INSERT INTO "review_task" VALUES(21,'audit',NULL,'asked','new','',0,0,-5,9992,NULL,NULL,NULL,1,NULL,62,64,NULL);
INSERT INTO "review_task" VALUES(22,'audit',NULL,'asked','new','',0,0,-6,NULL,NULL,NULL,NULL,1,NULL,46,59,NULL);
INSERT INTO "review_task" VALUES(23,'audit',NULL,'asked','resolved','settled',0,0,-7,10000,NULL,NULL,NULL,1,NULL,9,69,NULL);
INSERT INTO "review_task" VALUES(24,'audit',NULL,'asked','resolved','settled',0,0,-8,9990,NULL,NULL,NULL,1,NULL,3,41,NULL);
INSERT INTO "review_task" VALUES(25,'audit',NULL,'asked','resolved','settled',0,0,-9,8999,NULL,NULL,NULL,1,NULL,9,27,NULL);
INSERT INTO "review_task" VALUES(26,'audit',NULL,'asked','new','',0,0,-10,NULL,NULL,NULL,NULL,1,NULL,31,70,NULL);
INSERT INTO "review_task" VALUES(27,'audit',NULL,'asked','new','',0,0,-11,9990,NULL,NULL,NULL,1,NULL,36,51,NULL);
INSERT INTO "review_task" VALUES(28,'audit',NULL,'asked','new','',0,0,-12,NULL,NULL,NULL,NULL,1,NULL,32,59,NULL);
INSERT INTO "review_task" VALUES(29,'audit',NULL,'asked','resolved','settled',0,0,-13,9919,NULL,NULL,NULL,1,NULL,12,73,NULL);
INSERT INTO "review_task" VALUES(30,'audit',NULL,'asked','new','',0,0,-14,NULL,NULL,NULL,NULL,1,NULL,63,69,NULL);
INSERT INTO "review_task" VALUES(31,'audit',NULL,'asked','resolved','settled',0,0,-15,9999,NULL,NULL,NULL,1,NULL,3,24,NULL);
INSERT INTO "review_task" VALUES(32,'audit',NULL,'asked','resolved','settled',0,0,-16,NULL,NULL,NULL,NULL,1,NULL,5,71,NULL);
INSERT INTO "review_task" VALUES(33,'audit',NULL,'asked','new','',0,0,-17,9999,NULL,NULL,NULL,1,NULL,24,41,NULL);
INSERT INTO "review_task" VALUES(34,'audit',NULL,'asked','new','',0,0,-18,NULL,NULL,NULL,NULL,1,NULL,39,61,NULL);
INSERT INTO "review_task" VALUES(35,'audit',NULL,'asked','new','',0,0,-19,NULL,NULL,NULL,NULL,1,NULL,20,40,NULL);
INSERT INTO "review_task" VALUES(36,'audit',NULL,'asked','resolved','settled',0,0,-20,9999,NULL,NULL,NULL,1,NULL,8,53,NULL);
INSERT INTO "review_task" VALUES(37,'audit',NULL,'asked','new','',0,0,-21,NULL,NULL,NULL,NULL,1,NULL,6,59,NULL);
INSERT INTO "review_task" VALUES(38,'audit',NULL,'asked','resolved','settled',0,0,-22,9992,NULL,NULL,NULL,1,NULL,5,54,NULL);
INSERT INTO "review_task" VALUES(39,'audit',NULL,'asked','new','',0,0,-23,NULL,NULL,NULL,NULL,1,NULL,31,48,NULL);
INSERT INTO "review_task" VALUES(40,'audit',NULL,'asked','new','',0,0,-24,9992,NULL,NULL,NULL,1,NULL,15,68,NULL);
INSERT INTO "review_task" VALUES(41,'audit',NULL,'asked','new','',0,0,-25,NULL,NULL,NULL,NULL,1,NULL,7,8,NULL);
INSERT INTO "review_task" VALUES(42,'audit',NULL,'asked','new','',0,0,-26,9999,NULL,NULL,NULL,1,NULL,53,57,NULL);
INSERT INTO "review_task" VALUES(43,'audit',NULL,'asked','resolved','settled',0,0,-27,NULL,NULL,NULL,NULL,1,NULL,4,20,NULL);
INSERT INTO "review_task" VALUES(44,'audit',NULL,'asked','new','',0,0,-28,9990,NULL,NULL,NULL,1,NULL,28,71,NULL);
INSERT INTO "review_task" VALUES(45,'audit',NULL,'asked','new','',0,0,-29,NULL,NULL,NULL,NULL,1,NULL,47,55,NULL);
INSERT INTO "review_task" VALUES(46,'audit',NULL,'asked','new','',0,0,-30,8999,NULL,NULL,NULL,1,NULL,27,69,NULL);
INSERT INTO "review_task" VALUES(47,'audit',NULL,'asked','new','',0,0,-31,9999,NULL,NULL,NULL,1,NULL,28,75,NULL);
INSERT INTO "review_task" VALUES(48,'audit',NULL,'asked','resolved','settled',0,0,-32,NULL,NULL,NULL,NULL,1,NULL,23,67,NULL);
INSERT INTO "review_task" VALUES(49,'audit',NULL,'asked','new','',0,0,-33,NULL,NULL,NULL,NULL,1,NULL,55,65,NULL);
INSERT INTO "review_task" VALUES(50,'audit',NULL,'asked','resolved','settled',0,0,-34,9989,NULL,NULL,NULL,1,NULL,8,57,NULL);
INSERT INTO "review_task" VALUES(51,'audit',NULL,'asked','new','',0,0,-35,NULL,NULL,NULL,NULL,1,NULL,17,56,NULL);
INSERT INTO "review_task" VALUES(52,'audit',NULL,'asked','new','',0,0,-36,9992,NULL,NULL,NULL,1,NULL,29,60,NULL);
INSERT INTO "review_task" VALUES(53,'audit',NULL,'asked','new','',0,0,-37,NULL,NULL,NULL,NULL,1,NULL,67,74,NULL);
INSERT INTO "review_task" VALUES(54,'audit',NULL,'asked','resolved','settled',0,0,-38,9991,NULL,NULL,NULL,1,NULL,22,61,NULL);
INSERT INTO "review_task" VALUES(55,'audit',NULL,'asked','new','',0,0,-39,NULL,NULL,NULL,NULL,1,NULL,56,60,NULL);
CREATE TABLE "runs_pair" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "since" integer unsigned NOT NULL CHECK ("since" >= 0), "until" integer unsigned NULL CHECK ("until" >= 0), "score" smallint NULL, "rule" varchar(200) NOT NULL, "band" varchar(10) NOT NULL, "held" varchar(30) NOT NULL, "thin" bool NOT NULL, "grouped" bool NOT NULL, "explanation" text NOT NULL, "campaign_id" bigint NOT NULL, "left_id" bigint NOT NULL, "left_version_id" bigint NOT NULL, "right_id" bigint NOT NULL, "right_version_id" bigint NOT NULL);
INSERT INTO "runs_pair" VALUES(1,1,4,9999,'learned','merge','',0,1,'{"similarity.name":0.996,"similarity.street":1.0,"similarity.postcode":1.0,"similarity.phone":1.0,"similarity.tax_id":null,"part.name":6.8066,"part.street":6.8123,"part.postcode":6.9694,"part.phone":5.9454,"part.tax_id":0.0,"possible.name":6.9694,"possible.street":6.9694,"possible.postcode":6.9694,"possible.phone":6.9694,"possible.tax_id":6.9694}',1,25,25,46,46);
INSERT INTO "runs_pair" VALUES(2,1,4,9609,'learned','merge','',0,1,'{"similarity.name":1.0,"similarity.street":0.036,"similarity.postcode":0.02,"similarity.phone":1.0,"similarity.tax_id":null,"part.name":6.8359,"part.street":-2.2627,"part.postcode":-2.5377,"part.phone":5.9454,"part.tax_id":0.0,"possible.name":6.8359,"possible.street":6.8359,"possible.postcode":6.8359,"possible.phone":6.8359,"possible.tax_id":6.8359}',1,47,47,76,76);
INSERT INTO "runs_pair" VALUES(3,1,4,9999,'learned','merge','',0,1,'{"similarity.name":0.964,"similarity.street":1.0,"similarity.postcode":1.0,"similarity.phone":null,"similarity.tax_id":1.0,"part.name":6.8066,"part.street":6.8123,"part.postcode":6.5944,"part.phone":0.0,"part.tax_id":5.1548,"possible.name":6.8123,"possible.street":6.8123,"possible.postcode":6.8123,"possible.phone":6.8123,"possible.tax_id":6.8123}',1,49,49,51,51);
INSERT INTO "runs_pair" VALUES(4,1,4,9996,'learned','merge','',0,1,'{"similarity.name":1.0,"similarity.street":null,"similarity.postcode":1.0,"similarity.phone":null,"similarity.tax_id":1.0,"part.name":6.8359,"part.street":0.0,"part.postcode":6.5944,"part.phone":0.0,"part.tax_id":5.1548,"possible.name":6.8359,"possible.street":6.8359,"possible.postcode":6.8359,"possible.phone":6.8359,"possible.tax_id":6.8359}',1,36,36,49,49);
INSERT INTO "runs_pair" VALUES(5,1,4,2709,'learned','review','',0,1,'{"similarity.name":0.444,"similarity.street":1.0,"similarity.postcode":1.0,"similarity.phone":null,"similarity.tax_id":null,"part.name":-10.355,"part.street":6.8123,"part.postcode":6.9694,"part.phone":0.0,"part.tax_id":0.0,"possible.name":10.355,"possible.street":10.355,"possible.postcode":10.355,"possible.phone":10.355,"possible.tax_id":10.355}',1,50,50,55,55);
INSERT INTO "runs_pair" VALUES(6,1,4,9996,'learned','merge','',0,1,'{"similarity.name":0.964,"similarity.street":null,"similarity.postcode":1.0,"similarity.phone":null,"similarity.tax_id":1.0,"part.name":6.8066,"part.street":0.0,"part.postcode":6.5944,"part.phone":0.0,"part.tax_id":5.1548,"possible.name":6.8066,"possible.street":6.8066,"possible.postcode":6.8066,"possible.phone":6.8066,"possible.tax_id":6.8066}',1,36,36,51,51);
INSERT INTO "runs_pair" VALUES(7,1,4,9997,'learned','merge','',0,1,'{"similarity.name":0.936,"similarity.street":null,"similarity.postcode":1.0,"similarity.phone":1.0,"similarity.tax_id":null,"part.name":6.8066,"part.street":0.0,"part.postcode":6.9694,"part.phone":5.9454,"part.tax_id":0.0,"possible.name":6.9694,"possible.street":6.9694,"possible.postcode":6.9694,"possible.phone":6.9694,"possible.tax_id":6.9694}',1,40,40,52,52);
INSERT INTO "runs_pair" VALUES(8,1,4,9999,'learned','merge','',0,1,'{"similarity.name":0.852,"similarity.street":null,"similarity.postcode":1.0,"similarity.phone":1.0,"similarity.tax_id":1.0,"part.name":6.2844,"part.street":0.0,"part.postcode":6.5944,"part.phone":5.9454,"part.tax_id":5.1548,"possible.name":6.5944,"possible.street":6.5944,"possible.postcode":6.5944,"possible.phone":6.5944,"possible.tax_id":6.5944}',1,53,53,57,57);
INSERT INTO "runs_pair" VALUES(9,1,4,9999,'learned','merge','',0,1,'{"similarity.name":1.0,"similarity.street":1.0,"similarity.postcode":1.0,"similarity.phone":null,"similarity.tax_id":1.0,"part.name":6.8359,"part.street":6.8123,"part.postcode":6.5944,"part.phone":0.0,"part.tax_id":5.1548,"possible.name":6.8359,"possible.street":6.8359,"possible.postcode":6.8359,"possible.phone":6.8359,"possible.tax_id":6.8359}',1,8,8,53,53);
INSERT INTO "runs_pair" VALUES(10,1,4,9998,'learned','merge','',0,1,'{"similarity.name":0.928,"similarity.street":1.0,"similarity.postcode":1.0,"similarity.phone":null,"similarity.tax_id":null,"part.name":6.8066,"part.street":6.8123,"part.postcode":6.9694,"part.phone":0.0,"part.tax_id":0.0,"possible.name":6.9694,"possible.street":6.9694,"possible.postcode":6.9694,"possible.phone":6.9694,"possible.tax_id":6.9694}',1,5,5,54,54);
INSERT INTO "runs_pair" VALUES(11,1,4,9996,'learned','merge','',0,1,'{"similarity.name":0.852,"similarity.street":null,"similarity.postcode":1.0,"similarity.phone":null,"similarity.tax_id":1.0,"part.name":6.2844,"part.street":0.0,"part.postcode":6.5944,"part.phone":0.0,"part.tax_id":5.1548,"possible.name":6.5944,"possible.street":6.5944,"possible.postcode":6.5944,"possible.phone":6.5944,"possible.tax_id":6.5944}',1,8,8,57,57);
INSERT INTO "runs_pair" VALUES(12,1,4,8999,'learned','review','',1,1,'{"similarity.name":0.88,"similarity.street":null,"similarity.postcode":1.0,"similarity.phone":null,"similarity.tax_id":null,"part.name":6.589,"part.street":0.0,"part.postcode":6.5944,"part.phone":0.0,"part.tax_id":0.0,"possible.name":6.5944,"possible.street":6.5944,"possible.postcode":6.5944,"possible.phone":6.5944,"possible.tax_id":6.5944}',1,2,2,58,58);
INSERT INTO "runs_pair" VALUES(13,1,4,9999,'learned','merge','',0,1,'{"similarity.name":1.0,"similarity.street":0.872,"similarity.postcode":1.0,"similarity.phone":1.0,"similarity.tax_id":null,"part.name":6.8359,"part.street":5.4751,"part.postcode":6.5944,"part.phone":5.9454,"part.tax_id":0.0,"possible.name":6.8359,"possible.street":6.8359,"possible.postcode":6.8359,"possible.phone":6.8359,"possible.tax_id":6.8359}',1,11,11,58,58);
INSERT INTO "runs_pair" VALUES(14,1,4,8999,'learned','review','',1,1,'{"similarity.name":1.0,"similarity.street":1.0,"similarity.postcode":null,"similarity.phone":null,"similarity.tax_id":null,"part.name":6.8359,"part.street":6.8123,"part.postcode":0.0,"part.phone":0.0,"part.tax_id":0.0,"possible.name":6.8359,"possible.street":6.8359,"possible.postcode":6.8359,"possible.phone":6.8359,"possible.tax_id":6.8359}',1,59,59,72,72);
INSERT INTO "runs_pair" VALUES(15,1,4,9998,'learned','merge','',0,1,'{"similarity.name":1.0,"similarity.street":1.0,"similarity.postcode":1.0,"similarity.phone":null,"similarity.tax_id":null,"part.name":6.8359,"part.street":6.8123,"part.postcode":6.9694,"part.phone":0.0,"part.tax_id":0.0,"possible.name":6.9694,"possible.street":6.9694,"possible.postcode":6.9694,"possible.phone":6.9694,"possible.tax_id":6.9694}',1,29,29,60,60);
INSERT INTO "runs_pair" VALUES(16,1,4,9997,'learned','merge','',0,1,'{"similarity.name":1.0,"similarity.street":0.88,"similarity.postcode":1.0,"similarity.phone":null,"similarity.tax_id":null,"part.name":6.8359,"part.street":5.5315,"part.postcode":6.9694,"part.phone":0.0,"part.tax_id":0.0,"possible.name":6.9694,"possible.street":6.9694,"possible.postcode":6.9694,"possible.phone":6.9694,"possible.tax_id":6.9694}',1,22,22,61,61);
INSERT INTO "runs_pair" VALUES(17,1,4,9998,'learned','merge','',0,1,'{"similarity.name":0.944,"similarity.street":1.0,"similarity.postcode":1.0,"similarity.phone":null,"similarity.tax_id":null,"part.name":6.8066,"part.street":6.8123,"part.postcode":6.9694,"part.phone":0.0,"part.tax_id":0.0,"possible.name":6.9694,"possible.street":6.9694,"possible.postcode":6.9694,"possible.phone":6.9694,"possible.tax_id":6.9694}',1,62,62,64,64);
INSERT INTO "runs_pair" VALUES(18,1,4,9998,'learned','merge','',0,1,'{"similarity.name":0.924,"similarity.street":1.0,"similarity.postcode":1.0,"similarity.phone":null,"similarity.tax_id":null,"part.name":6.8066,"part.street":6.8123,"part.postcode":6.9694,"part.phone":0.0,"part.tax_id":0.0,"possible.name":6.9694,"possible.street":6.9694,"possible.postcode":6.9694,"possible.phone":6.9694,"possible.tax_id":6.9694}',1,15,15,68,68);
INSERT INTO "runs_pair" VALUES(19,1,4,9999,'learned','merge','',0,1,'{"similarity.name":0.892,"similarity.street":1.0,"similarity.postcode":1.0,"similarity.phone":1.0,"similarity.tax_id":null,"part.name":6.7196,"part.street":6.8123,"part.postcode":6.9694,"part.phone":5.9454,"part.tax_id":0.0,"possible.name":6.9694,"possible.street":6.9694,"possible.postcode":6.9694,"possible.phone":6.9694,"possible.tax_id":6.9694}',1,9,9,69,69);
INSERT INTO "runs_pair" VALUES(20,1,4,8999,'learned','review','',1,1,'{"similarity.name":0.892,"similarity.street":null,"similarity.postcode":null,"similarity.phone":0.808,"similarity.tax_id":null,"part.name":6.7196,"part.street":0.0,"part.postcode":0.0,"part.phone":3.7503,"part.tax_id":0.0,"possible.name":6.7196,"possible.street":6.7196,"possible.postcode":6.7196,"possible.phone":6.7196,"possible.tax_id":6.7196}',1,27,27,69,69);
INSERT INTO "runs_pair" VALUES(21,1,4,9997,'learned','merge','',0,1,'{"similarity.name":1.0,"similarity.street":null,"similarity.postcode":1.0,"similarity.phone":1.0,"similarity.tax_id":null,"part.name":6.8359,"part.street":0.0,"part.postcode":6.9694,"part.phone":5.9454,"part.tax_id":0.0,"possible.name":6.9694,"possible.street":6.9694,"possible.postcode":6.9694,"possible.phone":6.9694,"possible.tax_id":6.9694}',1,34,34,70,70);
INSERT INTO "runs_pair" VALUES(22,1,4,9997,'learned','merge','',0,1,'{"similarity.name":0.892,"similarity.street":1.0,"similarity.postcode":1.0,"similarity.phone":null,"similarity.tax_id":null,"part.name":6.7196,"part.street":6.4373,"part.postcode":6.5944,"part.phone":0.0,"part.tax_id":0.0,"possible.name":6.7196,"possible.street":6.7196,"possible.postcode":6.7196,"possible.phone":6.7196,"possible.tax_id":6.7196}',1,71,71,75,75);
INSERT INTO "runs_pair" VALUES(23,1,4,9996,'learned','merge','',0,1,'{"similarity.name":0.792,"similarity.street":1.0,"similarity.postcode":1.0,"similarity.phone":null,"similarity.tax_id":null,"part.name":5.6316,"part.street":6.4373,"part.postcode":6.5944,"part.phone":0.0,"part.tax_id":0.0,"possible.name":6.5944,"possible.street":6.5944,"possible.postcode":6.5944,"possible.phone":6.5944,"possible.tax_id":6.5944}',1,28,28,71,71);
INSERT INTO "runs_pair" VALUES(24,1,4,9906,'learned','merge','',0,1,'{"similarity.name":0.928,"similarity.street":0.136,"similarity.postcode":null,"similarity.phone":1.0,"similarity.tax_id":null,"part.name":6.8066,"part.street":-2.1698,"part.postcode":0.0,"part.phone":5.5704,"part.tax_id":0.0,"possible.name":6.8066,"possible.street":6.8066,"possible.postcode":6.8066,"possible.phone":6.8066,"possible.tax_id":6.8066}',1,12,12,73,73);
INSERT INTO "runs_pair" VALUES(25,1,4,8999,'learned','review','',1,1,'{"similarity.name":0.928,"similarity.street":null,"similarity.postcode":null,"similarity.phone":1.0,"similarity.tax_id":null,"part.name":6.8066,"part.street":0.0,"part.postcode":0.0,"part.phone":5.5704,"part.tax_id":0.0,"possible.name":6.8066,"possible.street":6.8066,"possible.postcode":6.8066,"possible.phone":6.8066,"possible.tax_id":6.8066}',1,21,21,73,73);
INSERT INTO "runs_pair" VALUES(26,1,4,9999,'learned','merge','',0,1,'{"similarity.name":0.892,"similarity.street":1.0,"similarity.postcode":1.0,"similarity.phone":0.808,"similarity.tax_id":null,"part.name":6.7196,"part.street":6.4373,"part.postcode":6.5944,"part.phone":3.7503,"part.tax_id":0.0,"possible.name":6.7196,"possible.street":6.7196,"possible.postcode":6.7196,"possible.phone":6.7196,"possible.tax_id":6.7196}',1,28,28,75,75);
INSERT INTO "runs_pair" VALUES(27,1,NULL,10000,'exact copy','merge','',0,1,'{"similarity.name":null,"similarity.street":null,"similarity.postcode":null,"similarity.phone":null,"similarity.tax_id":null,"part.name":null,"part.street":null,"part.postcode":null,"part.phone":null,"part.tax_id":null,"possible.name":null,"possible.street":null,"possible.postcode":null,"possible.phone":null,"possible.tax_id":null}',1,78,78,79,79);
INSERT INTO "runs_pair" VALUES(28,1,4,9997,'learned','merge','',0,1,'{"similarity.name":1.0,"similarity.street":null,"similarity.postcode":1.0,"similarity.phone":1.0,"similarity.tax_id":null,"part.name":6.8359,"part.street":0.0,"part.postcode":6.9694,"part.phone":5.9454,"part.tax_id":0.0,"possible.name":6.9694,"possible.street":6.9694,"possible.postcode":6.9694,"possible.phone":6.9694,"possible.tax_id":6.9694}',1,1,1,7,7);
INSERT INTO "runs_pair" VALUES(29,1,4,8999,'learned','review','',1,1,'{"similarity.name":0.88,"similarity.street":null,"similarity.postcode":1.0,"similarity.phone":null,"similarity.tax_id":null,"part.name":6.589,"part.street":0.0,"part.postcode":6.5944,"part.phone":0.0,"part.tax_id":0.0,"possible.name":6.5944,"possible.street":6.5944,"possible.postcode":6.5944,"possible.phone":6.5944,"possible.tax_id":6.5944}',1,2,2,11,11);
INSERT INTO "runs_pair" VALUES(30,1,4,9999,'learned','merge','',0,1,'{"similarity.name":1.0,"similarity.street":1.0,"similarity.postcode":1.0,"similarity.phone":null,"similarity.tax_id":1.0,"part.name":6.4609,"part.street":6.8123,"part.postcode":6.5944,"part.phone":0.0,"part.tax_id":5.5298,"possible.name":6.8123,"possible.street":6.8123,"possible.postcode":6.8123,"possible.phone":6.8123,"possible.tax_id":6.8123}',1,3,3,24,24);
INSERT INTO "runs_pair" VALUES(31,1,4,9996,'learned','merge','',0,1,'{"similarity.name":1.0,"similarity.street":0.864,"similarity.postcode":1.0,"similarity.phone":null,"similarity.tax_id":null,"part.name":6.4609,"part.street":5.4188,"part.postcode":6.5944,"part.phone":0.0,"part.tax_id":0.0,"possible.name":6.5944,"possible.street":6.5944,"possible.postcode":6.5944,"possible.phone":6.5944,"possible.tax_id":6.5944}',1,3,3,41,41);
INSERT INTO "runs_pair" VALUES(32,1,4,8999,'learned','review','',1,1,'{"similarity.name":1.0,"similarity.street":null,"similarity.postcode":null,"similarity.phone":0.808,"similarity.tax_id":null,"part.name":6.8359,"part.street":0.0,"part.postcode":0.0,"part.phone":3.7503,"part.tax_id":0.0,"possible.name":6.8359,"possible.street":6.8359,"possible.postcode":6.8359,"possible.phone":6.8359,"possible.tax_id":6.8359}',1,9,9,27,27);
INSERT INTO "runs_pair" VALUES(33,1,4,9997,'learned','merge','',0,1,'{"similarity.name":1.0,"similarity.street":null,"similarity.postcode":1.0,"similarity.phone":1.0,"similarity.tax_id":null,"part.name":6.8359,"part.street":0.0,"part.postcode":6.9694,"part.phone":5.5704,"part.tax_id":0.0,"possible.name":6.9694,"possible.street":6.9694,"possible.postcode":6.9694,"possible.phone":6.9694,"possible.tax_id":6.9694}',1,12,12,21,21);
INSERT INTO "runs_pair" VALUES(34,1,4,9999,'learned','merge','',0,1,'{"similarity.name":1.0,"similarity.street":0.864,"similarity.postcode":1.0,"similarity.phone":1.0,"similarity.tax_id":null,"part.name":6.4609,"part.street":5.4188,"part.postcode":6.5944,"part.phone":5.9454,"part.tax_id":0.0,"possible.name":6.5944,"possible.street":6.5944,"possible.postcode":6.5944,"possible.phone":6.5944,"possible.tax_id":6.5944}',1,24,24,41,41);
INSERT INTO "runs_pair" VALUES(35,3,NULL,NULL,'','distinct','',0,0,'',1,4,4,52,52);
INSERT INTO "runs_pair" VALUES(36,3,NULL,NULL,'','distinct','',0,0,'',1,1,1,53,53);
INSERT INTO "runs_pair" VALUES(37,3,NULL,NULL,'','distinct','',0,0,'',1,1,1,57,57);
INSERT INTO "runs_pair" VALUES(38,3,NULL,NULL,'','distinct','',0,0,'',1,5,5,71,71);
INSERT INTO "runs_pair" VALUES(39,3,NULL,NULL,'','distinct','',0,0,'',1,5,5,75,75);
INSERT INTO "runs_pair" VALUES(40,3,NULL,NULL,'','distinct','',0,0,'',1,1,1,8,8);
INSERT INTO "runs_pair" VALUES(41,3,NULL,NULL,'','distinct','',0,0,'',1,4,4,16,16);
INSERT INTO "runs_pair" VALUES(42,3,NULL,NULL,'','distinct','',0,0,'',1,4,4,20,20);
INSERT INTO "runs_pair" VALUES(43,3,NULL,NULL,'','distinct','',0,0,'',1,4,4,40,40);
INSERT INTO "runs_pair" VALUES(44,3,NULL,NULL,'','distinct','',0,0,'',1,5,5,28,28);
INSERT INTO "runs_pair" VALUES(45,3,NULL,NULL,'','distinct','',0,0,'',1,6,6,25,25);
INSERT INTO "runs_pair" VALUES(46,3,NULL,NULL,'','distinct','',0,0,'',1,6,6,32,32);
INSERT INTO "runs_pair" VALUES(47,4,NULL,10000,'learned','merge','',0,1,'{"similarity.name":0.996,"similarity.street":1.0,"similarity.postcode":1.0,"similarity.phone":1.0,"similarity.tax_id":null,"part.name":6.8617,"part.street":6.8365,"part.postcode":7.0064,"part.phone":5.9225,"part.tax_id":0.0,"possible.name":7.0064,"possible.street":7.0064,"possible.postcode":7.0064,"possible.phone":7.0064,"possible.tax_id":7.0064}',1,25,25,46,46);
INSERT INTO "runs_pair" VALUES(48,4,NULL,9655,'learned','merge','',0,1,'{"similarity.name":1.0,"similarity.street":0.036,"similarity.postcode":0.02,"similarity.phone":1.0,"similarity.tax_id":null,"part.name":6.9026,"part.street":-2.2897,"part.postcode":-2.5695,"part.phone":5.9225,"part.tax_id":0.0,"possible.name":6.9026,"possible.street":6.9026,"possible.postcode":6.9026,"possible.phone":6.9026,"possible.tax_id":6.9026}',1,47,47,76,76);
INSERT INTO "runs_pair" VALUES(49,4,NULL,9999,'learned','merge','',0,1,'{"similarity.name":0.964,"similarity.street":1.0,"similarity.postcode":1.0,"similarity.phone":null,"similarity.tax_id":1.0,"part.name":6.8605,"part.street":6.8365,"part.postcode":6.631,"part.phone":0.0,"part.tax_id":5.2309,"possible.name":6.8605,"possible.street":6.8605,"possible.postcode":6.8605,"possible.phone":6.8605,"possible.tax_id":6.8605}',1,49,49,51,51);
INSERT INTO "runs_pair" VALUES(50,4,NULL,9990,'learned','merge','',0,1,'{"similarity.name":1.0,"similarity.street":null,"similarity.postcode":1.0,"similarity.phone":null,"similarity.tax_id":1.0,"part.name":6.9026,"part.street":0.0,"part.postcode":6.631,"part.phone":0.0,"part.tax_id":5.2309,"possible.name":6.9026,"possible.street":6.9026,"possible.postcode":6.9026,"possible.phone":6.9026,"possible.tax_id":6.9026}',1,36,36,49,49);
INSERT INTO "runs_pair" VALUES(51,4,NULL,3142,'learned','review','',0,1,'{"similarity.name":0.444,"similarity.street":1.0,"similarity.postcode":1.0,"similarity.phone":null,"similarity.tax_id":null,"part.name":-10.3829,"part.street":6.8365,"part.postcode":7.0064,"part.phone":0.0,"part.tax_id":0.0,"possible.name":10.3829,"possible.street":10.3829,"possible.postcode":10.3829,"possible.phone":10.3829,"possible.tax_id":10.3829}',1,50,50,55,55);
INSERT INTO "runs_pair" VALUES(52,4,NULL,9990,'learned','merge','',0,1,'{"similarity.name":0.964,"similarity.street":null,"similarity.postcode":1.0,"similarity.phone":null,"similarity.tax_id":1.0,"part.name":6.8605,"part.street":0.0,"part.postcode":6.631,"part.phone":0.0,"part.tax_id":5.2309,"possible.name":6.8605,"possible.street":6.8605,"possible.postcode":6.8605,"possible.phone":6.8605,"possible.tax_id":6.8605}',1,36,36,51,51);
INSERT INTO "runs_pair" VALUES(53,4,NULL,9991,'learned','merge','',0,1,'{"similarity.name":0.936,"similarity.street":null,"similarity.postcode":1.0,"similarity.phone":1.0,"similarity.tax_id":null,"part.name":6.8542,"part.street":0.0,"part.postcode":7.0064,"part.phone":5.9225,"part.tax_id":0.0,"possible.name":7.0064,"possible.street":7.0064,"possible.postcode":7.0064,"possible.phone":7.0064,"possible.tax_id":7.0064}',1,40,40,52,52);
INSERT INTO "runs_pair" VALUES(54,4,NULL,9999,'learned','merge','',0,1,'{"similarity.name":0.852,"similarity.street":null,"similarity.postcode":1.0,"similarity.phone":1.0,"similarity.tax_id":1.0,"part.name":6.3288,"part.street":0.0,"part.postcode":6.631,"part.phone":5.9225,"part.tax_id":5.2309,"possible.name":6.631,"possible.street":6.631,"possible.postcode":6.631,"possible.phone":6.631,"possible.tax_id":6.631}',1,53,53,57,57);
INSERT INTO "runs_pair" VALUES(55,4,NULL,9999,'learned','merge','',0,1,'{"similarity.name":1.0,"similarity.street":1.0,"similarity.postcode":1.0,"similarity.phone":null,"similarity.tax_id":1.0,"part.name":6.9026,"part.street":6.8365,"part.postcode":6.631,"part.phone":0.0,"part.tax_id":5.2309,"possible.name":6.9026,"possible.street":6.9026,"possible.postcode":6.9026,"possible.phone":6.9026,"possible.tax_id":6.9026}',1,8,8,53,53);
INSERT INTO "runs_pair" VALUES(56,4,NULL,9992,'learned','merge','',0,1,'{"similarity.name":0.928,"similarity.street":1.0,"similarity.postcode":1.0,"similarity.phone":null,"similarity.tax_id":null,"part.name":6.8582,"part.street":6.8365,"part.postcode":7.0064,"part.phone":0.0,"part.tax_id":0.0,"possible.name":7.0064,"possible.street":7.0064,"possible.postcode":7.0064,"possible.phone":7.0064,"possible.tax_id":7.0064}',1,5,5,54,54);
INSERT INTO "runs_pair" VALUES(57,4,NULL,9989,'learned','merge','',0,1,'{"similarity.name":0.852,"similarity.street":null,"similarity.postcode":1.0,"similarity.phone":null,"similarity.tax_id":1.0,"part.name":6.3288,"part.street":0.0,"part.postcode":6.631,"part.phone":0.0,"part.tax_id":5.2309,"possible.name":6.631,"possible.street":6.631,"possible.postcode":6.631,"possible.phone":6.631,"possible.tax_id":6.631}',1,8,8,57,57);
INSERT INTO "runs_pair" VALUES(58,4,NULL,8999,'learned','review','',1,1,'{"similarity.name":0.88,"similarity.street":null,"similarity.postcode":1.0,"similarity.phone":null,"similarity.tax_id":null,"part.name":6.6347,"part.street":0.0,"part.postcode":6.631,"part.phone":0.0,"part.tax_id":0.0,"possible.name":6.6347,"possible.street":6.6347,"possible.postcode":6.6347,"possible.phone":6.6347,"possible.tax_id":6.6347}',1,2,2,58,58);
INSERT INTO "runs_pair" VALUES(59,4,NULL,9999,'learned','merge','',0,1,'{"similarity.name":1.0,"similarity.street":0.872,"similarity.postcode":1.0,"similarity.phone":1.0,"similarity.tax_id":null,"part.name":6.9026,"part.street":5.4893,"part.postcode":6.631,"part.phone":5.9225,"part.tax_id":0.0,"possible.name":6.9026,"possible.street":6.9026,"possible.postcode":6.9026,"possible.phone":6.9026,"possible.tax_id":6.9026}',1,11,11,58,58);
INSERT INTO "runs_pair" VALUES(60,4,NULL,8999,'learned','review','',1,1,'{"similarity.name":1.0,"similarity.street":1.0,"similarity.postcode":null,"similarity.phone":null,"similarity.tax_id":null,"part.name":6.9026,"part.street":6.8365,"part.postcode":0.0,"part.phone":0.0,"part.tax_id":0.0,"possible.name":6.9026,"possible.street":6.9026,"possible.postcode":6.9026,"possible.phone":6.9026,"possible.tax_id":6.9026}',1,59,59,72,72);
INSERT INTO "runs_pair" VALUES(61,4,NULL,9992,'learned','merge','',0,1,'{"similarity.name":1.0,"similarity.street":1.0,"similarity.postcode":1.0,"similarity.phone":null,"similarity.tax_id":null,"part.name":6.9026,"part.street":6.8365,"part.postcode":7.0064,"part.phone":0.0,"part.tax_id":0.0,"possible.name":7.0064,"possible.street":7.0064,"possible.postcode":7.0064,"possible.phone":7.0064,"possible.tax_id":7.0064}',1,29,29,60,60);
INSERT INTO "runs_pair" VALUES(62,4,NULL,9991,'learned','merge','',0,1,'{"similarity.name":1.0,"similarity.street":0.88,"similarity.postcode":1.0,"similarity.phone":null,"similarity.tax_id":null,"part.name":6.9026,"part.street":5.5484,"part.postcode":7.0064,"part.phone":0.0,"part.tax_id":0.0,"possible.name":7.0064,"possible.street":7.0064,"possible.postcode":7.0064,"possible.phone":7.0064,"possible.tax_id":7.0064}',1,22,22,61,61);
INSERT INTO "runs_pair" VALUES(63,4,NULL,9992,'learned','merge','',0,1,'{"similarity.name":0.944,"similarity.street":1.0,"similarity.postcode":1.0,"similarity.phone":null,"similarity.tax_id":null,"part.name":6.8594,"part.street":6.8365,"part.postcode":7.0064,"part.phone":0.0,"part.tax_id":0.0,"possible.name":7.0064,"possible.street":7.0064,"possible.postcode":7.0064,"possible.phone":7.0064,"possible.tax_id":7.0064}',1,62,62,64,64);
INSERT INTO "runs_pair" VALUES(64,4,NULL,9992,'learned','merge','',0,1,'{"similarity.name":0.924,"similarity.street":1.0,"similarity.postcode":1.0,"similarity.phone":null,"similarity.tax_id":null,"part.name":6.8537,"part.street":6.8365,"part.postcode":7.0064,"part.phone":0.0,"part.tax_id":0.0,"possible.name":7.0064,"possible.street":7.0064,"possible.postcode":7.0064,"possible.phone":7.0064,"possible.tax_id":7.0064}',1,15,15,68,68);
INSERT INTO "runs_pair" VALUES(65,4,NULL,10000,'learned','merge','',0,1,'{"similarity.name":0.892,"similarity.street":1.0,"similarity.postcode":1.0,"similarity.phone":1.0,"similarity.tax_id":null,"part.name":6.7658,"part.street":6.8365,"part.postcode":7.0064,"part.phone":5.9225,"part.tax_id":0.0,"possible.name":7.0064,"possible.street":7.0064,"possible.postcode":7.0064,"possible.phone":7.0064,"possible.tax_id":7.0064}',1,9,9,69,69);
INSERT INTO "runs_pair" VALUES(66,4,NULL,8999,'learned','review','',1,1,'{"similarity.name":0.892,"similarity.street":null,"similarity.postcode":null,"similarity.phone":0.808,"similarity.tax_id":null,"part.name":6.7658,"part.street":0.0,"part.postcode":0.0,"part.phone":3.5883,"part.tax_id":0.0,"possible.name":6.7658,"possible.street":6.7658,"possible.postcode":6.7658,"possible.phone":6.7658,"possible.tax_id":6.7658}',1,27,27,69,69);
INSERT INTO "runs_pair" VALUES(67,4,NULL,9991,'learned','merge','',0,1,'{"similarity.name":1.0,"similarity.street":null,"similarity.postcode":1.0,"similarity.phone":1.0,"similarity.tax_id":null,"part.name":6.9026,"part.street":0.0,"part.postcode":7.0064,"part.phone":5.9225,"part.tax_id":0.0,"possible.name":7.0064,"possible.street":7.0064,"possible.postcode":7.0064,"possible.phone":7.0064,"possible.tax_id":7.0064}',1,34,34,70,70);
INSERT INTO "runs_pair" VALUES(68,4,NULL,9991,'learned','merge','',0,1,'{"similarity.name":0.892,"similarity.street":1.0,"similarity.postcode":1.0,"similarity.phone":null,"similarity.tax_id":null,"part.name":6.7706,"part.street":6.4614,"part.postcode":6.631,"part.phone":0.0,"part.tax_id":0.0,"possible.name":6.7706,"possible.street":6.7706,"possible.postcode":6.7706,"possible.phone":6.7706,"possible.tax_id":6.7706}',1,71,71,75,75);
INSERT INTO "runs_pair" VALUES(69,4,NULL,9990,'learned','merge','',0,1,'{"similarity.name":0.792,"similarity.street":1.0,"similarity.postcode":1.0,"similarity.phone":null,"similarity.tax_id":null,"part.name":5.6712,"part.street":6.4614,"part.postcode":6.631,"part.phone":0.0,"part.tax_id":0.0,"possible.name":6.631,"possible.street":6.631,"possible.postcode":6.631,"possible.phone":6.631,"possible.tax_id":6.631}',1,28,28,71,71);
INSERT INTO "runs_pair" VALUES(70,4,NULL,9919,'learned','merge','',0,1,'{"similarity.name":0.928,"similarity.street":0.136,"similarity.postcode":null,"similarity.phone":1.0,"similarity.tax_id":null,"part.name":6.8561,"part.street":-2.1776,"part.postcode":0.0,"part.phone":5.5472,"part.tax_id":0.0,"possible.name":6.8561,"possible.street":6.8561,"possible.postcode":6.8561,"possible.phone":6.8561,"possible.tax_id":6.8561}',1,12,12,73,73);
INSERT INTO "runs_pair" VALUES(71,4,NULL,8999,'learned','review','',1,1,'{"similarity.name":0.928,"similarity.street":null,"similarity.postcode":null,"similarity.phone":1.0,"similarity.tax_id":null,"part.name":6.8561,"part.street":0.0,"part.postcode":0.0,"part.phone":5.5472,"part.tax_id":0.0,"possible.name":6.8561,"possible.street":6.8561,"possible.postcode":6.8561,"possible.phone":6.8561,"possible.tax_id":6.8561}',1,21,21,73,73);
INSERT INTO "runs_pair" VALUES(72,4,NULL,9999,'learned','merge','',0,1,'{"similarity.name":0.892,"similarity.street":1.0,"similarity.postcode":1.0,"similarity.phone":0.808,"similarity.tax_id":null,"part.name":6.7694,"part.street":6.4614,"part.postcode":6.631,"part.phone":3.5883,"part.tax_id":0.0,"possible.name":6.7694,"possible.street":6.7694,"possible.postcode":6.7694,"possible.phone":6.7694,"possible.tax_id":6.7694}',1,28,28,75,75);
INSERT INTO "runs_pair" VALUES(73,4,NULL,9991,'learned','merge','',0,1,'{"similarity.name":1.0,"similarity.street":null,"similarity.postcode":1.0,"similarity.phone":1.0,"similarity.tax_id":null,"part.name":6.9026,"part.street":0.0,"part.postcode":7.0064,"part.phone":5.9225,"part.tax_id":0.0,"possible.name":7.0064,"possible.street":7.0064,"possible.postcode":7.0064,"possible.phone":7.0064,"possible.tax_id":7.0064}',1,1,1,7,7);
INSERT INTO "runs_pair" VALUES(74,4,NULL,8999,'learned','review','',1,1,'{"similarity.name":0.88,"similarity.street":null,"similarity.postcode":1.0,"similarity.phone":null,"similarity.tax_id":null,"part.name":6.6347,"part.street":0.0,"part.postcode":6.631,"part.phone":0.0,"part.tax_id":0.0,"possible.name":6.6347,"possible.street":6.6347,"possible.postcode":6.6347,"possible.phone":6.6347,"possible.tax_id":6.6347}',1,2,2,11,11);
INSERT INTO "runs_pair" VALUES(75,4,NULL,9999,'learned','merge','',0,1,'{"similarity.name":1.0,"similarity.street":1.0,"similarity.postcode":1.0,"similarity.phone":null,"similarity.tax_id":1.0,"part.name":6.5268,"part.street":6.8365,"part.postcode":6.631,"part.phone":0.0,"part.tax_id":5.6059,"possible.name":6.8365,"possible.street":6.8365,"possible.postcode":6.8365,"possible.phone":6.8365,"possible.tax_id":6.8365}',1,3,3,24,24);
INSERT INTO "runs_pair" VALUES(76,4,NULL,9990,'learned','merge','',0,1,'{"similarity.name":1.0,"similarity.street":0.864,"similarity.postcode":1.0,"similarity.phone":null,"similarity.tax_id":null,"part.name":6.5268,"part.street":5.4363,"part.postcode":6.631,"part.phone":0.0,"part.tax_id":0.0,"possible.name":6.631,"possible.street":6.631,"possible.postcode":6.631,"possible.phone":6.631,"possible.tax_id":6.631}',1,3,3,41,41);
INSERT INTO "runs_pair" VALUES(77,4,NULL,8999,'learned','review','',1,1,'{"similarity.name":1.0,"similarity.street":null,"similarity.postcode":null,"similarity.phone":0.808,"similarity.tax_id":null,"part.name":6.9026,"part.street":0.0,"part.postcode":0.0,"part.phone":3.5883,"part.tax_id":0.0,"possible.name":6.9026,"possible.street":6.9026,"possible.postcode":6.9026,"possible.phone":6.9026,"possible.tax_id":6.9026}',1,9,9,27,27);
INSERT INTO "runs_pair" VALUES(78,4,NULL,9991,'learned','merge','',0,1,'{"similarity.name":1.0,"similarity.street":null,"similarity.postcode":1.0,"similarity.phone":1.0,"similarity.tax_id":null,"part.name":6.9026,"part.street":0.0,"part.postcode":7.0064,"part.phone":5.5472,"part.tax_id":0.0,"possible.name":7.0064,"possible.street":7.0064,"possible.postcode":7.0064,"possible.phone":7.0064,"possible.tax_id":7.0064}',1,12,12,21,21);
INSERT INTO "runs_pair" VALUES(79,4,NULL,9999,'learned','merge','',0,1,'{"similarity.name":1.0,"similarity.street":0.864,"similarity.postcode":1.0,"similarity.phone":1.0,"similarity.tax_id":null,"part.name":6.5268,"part.street":5.4363,"part.postcode":6.631,"part.phone":5.9225,"part.tax_id":0.0,"possible.name":6.631,"possible.street":6.631,"possible.postcode":6.631,"possible.phone":6.631,"possible.tax_id":6.631}',1,24,24,41,41);
INSERT INTO "runs_pair" VALUES(80,5,NULL,NULL,'','distinct','',0,0,'',1,42,42,43,43);
INSERT INTO "runs_pair" VALUES(81,6,NULL,NULL,'','distinct','',0,0,'',1,43,43,44,44);
INSERT INTO "runs_pair" VALUES(82,7,NULL,NULL,'','distinct','',0,0,'',1,23,23,67,67);
INSERT INTO "runs_pair" VALUES(83,10,16,NULL,'','distinct','',0,0,'',1,31,31,45,45);
INSERT INTO "runs_pair" VALUES(84,15,NULL,NULL,'','distinct','',0,0,'',1,50,50,76,76);
CREATE TABLE "runs_publication" ("campaign_id" bigint NOT NULL PRIMARY KEY REFERENCES "campaigns_campaign" ("id") DEFERRABLE INITIALLY DEFERRED, "generation" integer unsigned NOT NULL CHECK ("generation" >= 0), "last_decision" bigint NOT NULL, "incoming_id" bigint NULL REFERENCES "runs_run" ("id") DEFERRABLE INITIALLY DEFERRED, "run_id" bigint NULL REFERENCES "runs_run" ("id") DEFERRABLE INITIALLY DEFERRED);
INSERT INTO "runs_publication" VALUES(1,17,37,NULL,5);
CREATE TABLE "runs_run" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "purpose" varchar(10) NOT NULL, "changes" text NOT NULL CHECK ((JSON_VALID("changes") OR "changes" IS NULL)), "why_full" text NOT NULL, "draft_yaml" text NOT NULL, "comparison" text NOT NULL CHECK ((JSON_VALID("comparison") OR "comparison" IS NULL)), "number" integer unsigned NOT NULL CHECK ("number" >= 0), "yaml" text NOT NULL, "columns" text NOT NULL CHECK ((JSON_VALID("columns") OR "columns" IS NULL)), "shared_names" text NOT NULL CHECK ((JSON_VALID("shared_names") OR "shared_names" IS NULL)), "last_decision" bigint NOT NULL, "passes" text NOT NULL CHECK ((JSON_VALID("passes") OR "passes" IS NULL)), "summary" text NOT NULL CHECK ((JSON_VALID("summary") OR "summary" IS NULL)), "published_at" datetime NULL, "campaign_id" bigint NOT NULL REFERENCES "campaigns_campaign" ("id") DEFERRABLE INITIALLY DEFERRED, "job_id" bigint NOT NULL UNIQUE REFERENCES "jobs_job" ("id") DEFERRABLE INITIALLY DEFERRED, "rule_set_id" bigint NULL REFERENCES "campaigns_rulesetversion" ("id") DEFERRABLE INITIALLY DEFERRED, "started_by_id" bigint NULL REFERENCES "accounts_user" ("id") DEFERRABLE INITIALLY DEFERRED, "base_id" bigint NULL REFERENCES "runs_run" ("id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "one_run_a_number" UNIQUE ("campaign_id", "number"));
INSERT INTO "runs_run" VALUES(1,'match','{}','It is the first run.','','{}',1,'format: 1
mode: dedupe
sources:
- {name: erp, key: id}
- name: crm
  rename: {company: name}
fields:
- {name: name, type: company_name}
- {name: street, type: street}
- {name: postcode, type: postcode}
- {name: phone, type: phone}
- name: tax_id
  columns: [vat_number]
  type: identifier
blocking:
  passes:
  - name: postcode
    key:
    - {field: postcode}
  - name: start of name
    key:
    - {field: name, take: prefix, length: 3}
rules:
- name: learned
  kind: learned
  compare:
  - {field: name}
  - {field: street}
  - {field: postcode}
  - {field: phone}
  - {field: tax_id}
  trees: 3
  model: {format: 1, fitted_to: maf4353c2c246558c, link: false, comparisons: 5, labels: 0, trees: 0, numbers: eJwLWN57gIHhw8H6yOYDggxaByJ7N9vHa7c7gHCRymyHH+dvgrGIuemBr26sB/4zcTmIfUl1sHpe76D/tsfhUstWB2eRmw7MPR4Hri7QOlAYF7Hf722qQ9GD
      eofTL3scauSmOaTtvO2Q2atyABn/5lLcv35hssOc7zUO/z32Oiy7a3MAhNlePt+fWi/h0Flk5LA21ceB/3ycw/V16xxs68ztFwWY25+J9bLfcMDcfommk73q
      8RMOl55ucqg5ud/hJsc0B//EHgcGhgb7kYr7d0gMuBuQ8YFO7gF3wygeCAwC6HwwAOVPID4AxAyODAwKQOwAxAlA3ADEE4B4ARBvAOIDQHwBiB8A8QcgZnBi
      YOAAYgEglgBiBSDWAGIDILYA4ob9qLjKhb6YkP2wMBleAAAhrj5r}
vetoes:
- {field: tax_id}
thresholds: {merge: 0.9, review: 0.2, floor: 0.3}
survivorship:
  record: [most_trusted_source]
  fill_gaps: true
  source_ranking: [erp, crm]
','["name", "street", "postcode", "phone", "email", "vat_number", "id"]','{"crm": {"company": "name", "street": "street", "postcode": "postcode", "phone": "phone", "email": "email", "vat_number": "vat_number"}, "erp": {"id": "id", "name": "name", "street": "street", "postcode": "postcode", "phone": "phone", "email": "email", "vat_number": "vat_number"}}',0,'[{"name": "postcode", "pairs": 27, "records_without_key": 5, "largest_blocks": []}, {"name": "start of name", "pairs": 101, "records_without_key": 0, "largest_blocks": []}]','{"format": 1, "records": 79, "candidate_pairs": 102, "entities": 56, "groups": 18, "records_in_groups": 41, "excluded_records": 0, "merge_pairs": 27, "review_pairs": 7, "unanswered_pairs": 7, "vetoed_pairs": 0, "pairs_below_floor": 69, "thresholds": {"merge": 0.9, "review": 0.2, "floor": 0.3}, "histogram": [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 6, 0, 0, 0, 0, 0, 0, 1, 0, 0, 25], "exact_copies": {"sets": 1, "repeats": 1, "repeats_not_merged": 0}, "passes": [{"name": "postcode", "pairs": 27, "records_without_key": 5, "largest_blocks": [], "matches_only_here": 1}, {"name": "start of name", "pairs": 101, "records_without_key": 0, "largest_blocks": [], "matches_only_here": 2}], "largest_groups": [{"entity_id": "E4DEB8EFA5C0026B", "size": 3}, {"entity_id": "E78C1357FF29B663", "size": 3}, {"entity_id": "E0BEB30E3D9ADE49", "size": 3}, {"entity_id": "E64771ACDAC8CE00", "size": 3}, {"entity_id": "EC994ED99CB5DDCA", "size": 3}, {"entity_id": "ED5B1AFFB2250EDA", "size": 2}, {"entity_id": "E2235FB34637736C", "size": 2}, {"entity_id": "E03E9FFBC9EB75E7", "size": 2}, {"entity_id": "E90F2DF4E22C547A", "size": 2}, {"entity_id": "EAE588360D202042", "size": 2}], "warnings": [], "missed_matches": 0, "suggested_pass": null, "outputs": [{"name": "error", "rows": 0}, {"name": "unique_rows", "rows": 32}, {"name": "exact_duplicates", "rows": 1}, {"name": "suspect_pairs", "rows": 14}]}','2026-12-30 23:45:46.532524',1,3,5,1,NULL);
INSERT INTO "runs_run" VALUES(2,'match','{"new": 1, "changed": 3, "removed": 1, "pairs": 6, "is_exact": false}','','','{}',2,'format: 1
mode: dedupe
sources:
- {name: erp, key: id}
- name: crm
  rename: {company: name}
fields:
- {name: name, type: company_name}
- {name: street, type: street}
- {name: postcode, type: postcode}
- {name: phone, type: phone}
- name: tax_id
  columns: [vat_number]
  type: identifier
blocking:
  passes:
  - name: postcode
    key:
    - {field: postcode}
  - name: start of name
    key:
    - {field: name, take: prefix, length: 3}
rules:
- name: learned
  kind: learned
  compare:
  - {field: name}
  - {field: street}
  - {field: postcode}
  - {field: phone}
  - {field: tax_id}
  trees: 3
  model: {format: 1, fitted_to: maf4353c2c246558c, link: false, comparisons: 5, labels: 0, trees: 0, numbers: eJwLWN57gIHhw8H6yOYDggxaByJ7N9vHa7c7gHCRymyHH+dvgrGIuemBr26sB/4zcTmIfUl1sHpe76D/tsfhUstWB2eRmw7MPR4Hri7QOlAYF7Hf722qQ9GD
      eofTL3scauSmOaTtvO2Q2atyABn/5lLcv35hssOc7zUO/z32Oiy7a3MAhNlePt+fWi/h0Flk5LA21ceB/3ycw/V16xxs68ztFwWY25+J9bLfcMDcfommk73q
      8RMOl55ucqg5ud/hJsc0B//EHgcGhgb7kYr7d0gMuBuQ8YFO7gF3wygeCAwC6HwwAOVPID4AxAyODAwKQOwAxAlA3ADEE4B4ARBvAOIDQHwBiB8A8QcgZnBi
      YOAAYgEglgBiBSDWAGIDILYA4ob9qLjKhb6YkP2wMBleAAAhrj5r}
vetoes:
- {field: tax_id}
thresholds: {merge: 0.9, review: 0.2, floor: 0.3}
survivorship:
  record: [most_trusted_source]
  fill_gaps: true
  source_ranking: [erp, crm]
','["name", "street", "postcode", "phone", "email", "vat_number", "id"]','{"crm": {"company": "name", "street": "street", "postcode": "postcode", "phone": "phone", "email": "email", "vat_number": "vat_number"}, "erp": {"id": "id", "name": "name", "street": "street", "postcode": "postcode", "phone": "phone", "email": "email", "vat_number": "vat_number"}}',0,'[{"name": "postcode", "pairs": 27, "records_without_key": 5, "largest_blocks": []}, {"name": "start of name", "pairs": 100, "records_without_key": 0, "largest_blocks": []}]','{"format": 1, "records": 79, "candidate_pairs": 101, "entities": 56, "groups": 18, "records_in_groups": 41, "excluded_records": 0, "merge_pairs": 27, "review_pairs": 7, "unanswered_pairs": 7, "vetoed_pairs": 0, "pairs_below_floor": 68, "thresholds": {"merge": 0.9, "review": 0.2, "floor": 0.3}, "histogram": [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 6, 0, 0, 0, 0, 0, 0, 1, 0, 0, 25], "exact_copies": {"sets": 1, "repeats": 1, "repeats_not_merged": 0}, "passes": [{"name": "postcode", "pairs": 27, "records_without_key": 5, "largest_blocks": [], "matches_only_here": 1}, {"name": "start of name", "pairs": 100, "records_without_key": 0, "largest_blocks": [], "matches_only_here": 2}], "largest_groups": [{"entity_id": "E4DEB8EFA5C0026B", "size": 3}, {"entity_id": "E78C1357FF29B663", "size": 3}, {"entity_id": "E0BEB30E3D9ADE49", "size": 3}, {"entity_id": "E64771ACDAC8CE00", "size": 3}, {"entity_id": "EC994ED99CB5DDCA", "size": 3}, {"entity_id": "ED5B1AFFB2250EDA", "size": 2}, {"entity_id": "E2235FB34637736C", "size": 2}, {"entity_id": "E03E9FFBC9EB75E7", "size": 2}, {"entity_id": "E90F2DF4E22C547A", "size": 2}, {"entity_id": "EAE588360D202042", "size": 2}], "warnings": [], "missed_matches": 0, "suggested_pass": null, "outputs": [{"name": "error", "rows": 0}, {"name": "unique_rows", "rows": 32}, {"name": "exact_duplicates", "rows": 1}, {"name": "suspect_pairs", "rows": 14}]}','2026-12-30 23:45:48.334313',1,7,5,1,1);
INSERT INTO "runs_run" VALUES(3,'match','{}','The rules have changed.','','{}',3,'format: 1
mode: dedupe
sources:
- {name: erp, key: id}
- name: crm
  rename: {company: name}
fields:
- {name: name, type: company_name}
- {name: street, type: street}
- {name: postcode, type: postcode}
- {name: phone, type: phone}
- name: tax_id
  columns: [vat_number]
  type: identifier
blocking:
  passes:
  - name: postcode
    key:
    - {field: postcode}
  - name: start of name
    key:
    - {field: name, take: prefix, length: 3}
rules:
- name: learned
  kind: learned
  compare:
  - {field: name}
  - {field: street}
  - {field: postcode}
  - {field: phone}
  - {field: tax_id}
  trees: 3
  model: {format: 1, fitted_to: maf4353c2c246558c, link: false, comparisons: 5, labels: 24, trees: 3, numbers: eJztmQlUE0cYgINSJcil4lNECooVsKB4NewuZGd3rVC8qAciaqUCFQ/UegAeGFqroGCLeNRKRVB5ipZWoFhMhSw+D4qi1NYTpSjylKpcoqBS6c4mi0kMAcQQ
      D/73vjfZzcw//8x/zORl4Z6NNI9Xkb1r3ho6tsaWttp5Ah9nEw4gn1vFAt3cKyx7o0fQleG6dMCgHkC/1B8MuiYCSbejwBhROsg0ugKGlLrR/Ufb0i4bpkqO
      FvuDoosi0KEkCqSZbQM7fy0Awun9aXmuYjaS9Sd9gP+OADCq4HcgdHahIe52tyQ1LhbAfIgA4P0/BQkbfUFfoxRgvkqA7/YQ4GdmuOOetADfa0fiR87mgDGP
      U0HMKQnIW7QZeMZ+C3i8MPxd5cfTvbRugzz7Yrto3YZ2tAEU5WdWYH4y0Aw8gsezYgAMPgxhDNEM8QyHGGiGfIYihgoGHsnj6TGYMPRisGKwZXBkcGIIkyiy
      YmTbon7+VXeBc4ezYXikiREWZ5eETdqcgL3XJVE8d0VPzNBnCgY3JzAhAtkSPR6L22aJ3qsUo0eqO2YsGl+EdOxcj0JEX0074pfQWYwd5zs/9LuB5d05jHXx
      ysbKHHGsvNgEqxuGoLvML6KJQfZY2o0CdGCqEKsLcsU8N6Wj2C+J4tQ7KzC72cHYbXsvtq2YU4fOuqKDRfaek5G/zhXzLTLFoqdYsG3QU0/E7M/F4qeuW1Cn
      Ja6IKV+gxG9OEKmfOExJacsJ9DXnY1UC/bifkPoQAKVYaULsmTHDof+J57p8ZDEDpQ/ZfF0tFRPZHGwcq7ArHkjXwq3JVIO2tJVcVuNHdeJGSsdyOtxkMQJj
      w+0t2Je3USpk/rJthn+43N8OxwDpOy6P44FiP3lpLCciCPX5AmPIvgVxA9fQmjgrAs/3weol4r8pYdcq06+8R20tjm9gPjbEHWP7mDfQfk2JlexepWnJIaTE
      y/J2uJwPppPSWlCrwg72jOTqBk96tkQ3w94cWR/23kBI74Pycll2tsAapqk7AKwJUA7J7qr5auzmcrqW68fYNJJsG9+8SoH+uSNnM/cZrsmjFWuJUDEWxhHU
      yZ4jpPS+Rcv8rYka3C6K4iX7TaVK4G+wjAYfDKpHKYieUSwpHOFJ1eb1heNoyPbKPJBjc4PO1rsn4d7J88PVVVSunTPt4JBJCn7eh880yH2hT2N86BlCGXy9
      jAoMv8U+p259Rh6RRNMf7+7Jzh8wTUI0V1dL+eKgOdse7bcWKH9XEqVPufXMxO3qC+koryA8cXAJnXJqA9kS/a8jKwfMooyjDbNaOi5k4ijqao9kdv2P9SeR
      3VIcKNOCKmLa6PHAa7UDpe11tfMiEVuDWL/ULAht0j81X5pTkJMO1tnl5Y7su001WWw79/sInOunG/aZQg54zVypUveaEB3ceJ9Ho/kizkKoeV2Dmx03a83m
      Ue5+di8dZ7b9HoBz5ePY8aWLSkBr91aZ+xsGU4SvJau/IIGv1Trh2gx/v25sGILRfgbx9LLY7oTZuj5vnP2a4vpCfeLvc7Uqz91XiXeVOwUhz88AT0bPpCR5
      tg0+CBM+Iiu3XKBnGS14Ia4vhpoBh4FP8dCJ1uyzx198ie+4ZLyp+cp2BbL6g4tjhNVpfNrbuauCz6dHuZGTbw/FO3dzI2srDmskny6ZdGDvFpuGzQaVoaWS
      pzHvNzrP5AAL9jtjs82Ed90lwiXuG3B9fyAV6nD+ldulScI9dIkBugYNe+1ywIr9/EfmMSK8alD2y+pNJsRC5XdWUz4iky0jab0Bp+nvInXx48geyU9+5cRN
      z5vC1cgxre/F284Zy36UyFr1WTC4UyjlxauTz1MF8R4Vh8hzbimOqkPiz0eyYlKRbss3Cs5PWIrkr09AIQe366A2SflI9NAAZOAaYzSp03JUv3w9eq2PMdrR
      eR26Y7EuCudLos8ikLFEOAo5lFDGskznLktNhgumDsNcGpXHvDJXAf1nKU7qqCmMF77LfGIfjL/LnPg3VKtMeyJSi/z/sO+XifA0GQfrRfj1ZyI1/+FKOTxd
      pID7AUW0HX/apr66t5O7IR8V3i9la9fUiVlIgbBKgF8wQ5MLo1CuPnFwdVK5XjUGV8cao6n6pmm0nX/aZuwDkQJPHiqiKh8n1Etbk/rW55+268+Y1ScQX56u
      AMa0/7bdCDy3ubMbAnNDHdx5/7JIAsRsTnH3CeX8SP9gHUuxXiHC/8cRzezPR10PdG042+dndEIt3buje7zTWD0jy4TokpBSBN4x4H0gcUQ6YjHDsSEfX8iB
      16AGtZ//2qOl+atMa/NPuR4oY/2flMtVIlzvkQifz9ScuY+arjvykOUivFe1CO+kol79DxrrNMM=}
vetoes:
- {field: tax_id}
thresholds: {merge: 0.9, review: 0.2, floor: 0.3}
survivorship:
  record: [most_trusted_source]
  fill_gaps: true
  source_ranking: [erp, crm]
','["name", "street", "postcode", "phone", "email", "vat_number", "id"]','{"crm": {"company": "name", "street": "street", "postcode": "postcode", "phone": "phone", "email": "email", "vat_number": "vat_number"}, "erp": {"id": "id", "name": "name", "street": "street", "postcode": "postcode", "phone": "phone", "email": "email", "vat_number": "vat_number"}}',24,'[{"name": "postcode", "pairs": 27, "records_without_key": 5, "largest_blocks": []}, {"name": "start of name", "pairs": 100, "records_without_key": 0, "largest_blocks": []}]','{"format": 1, "records": 79, "candidate_pairs": 101, "entities": 54, "groups": 18, "records_in_groups": 43, "excluded_records": 0, "merge_pairs": 27, "review_pairs": 7, "unanswered_pairs": 4, "vetoed_pairs": 0, "pairs_below_floor": 68, "thresholds": {"merge": 0.9, "review": 0.2, "floor": 0.3}, "histogram": [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 6, 0, 0, 0, 0, 0, 0, 1, 0, 0, 25], "exact_copies": {"sets": 1, "repeats": 1, "repeats_not_merged": 0}, "passes": [{"name": "postcode", "pairs": 27, "records_without_key": 5, "largest_blocks": [], "matches_only_here": 1}, {"name": "start of name", "pairs": 100, "records_without_key": 0, "largest_blocks": [], "matches_only_here": 2}], "largest_groups": [{"entity_id": "E4DEB8EFA5C0026B", "size": 3}, {"entity_id": "E78C1357FF29B663", "size": 3}, {"entity_id": "EAE588360D202042", "size": 3}, {"entity_id": "EDEDC371B14C27D6", "size": 3}, {"entity_id": "E0BEB30E3D9ADE49", "size": 3}, {"entity_id": "E64771ACDAC8CE00", "size": 3}, {"entity_id": "EC994ED99CB5DDCA", "size": 3}, {"entity_id": "ED5B1AFFB2250EDA", "size": 2}, {"entity_id": "E2235FB34637736C", "size": 2}, {"entity_id": "E03E9FFBC9EB75E7", "size": 2}], "warnings": [], "missed_matches": 0, "suggested_pass": null, "outputs": [{"name": "error", "rows": 0}, {"name": "unique_rows", "rows": 32}, {"name": "exact_duplicates", "rows": 1}, {"name": "suspect_pairs", "rows": 8}]}','2026-12-30 23:45:50.779166',1,8,7,1,NULL);
INSERT INTO "runs_run" VALUES(4,'erasure','{"new": 0, "changed": 0, "removed": 1, "pairs": 0, "is_exact": false}','','','{}',4,'format: 1
mode: dedupe
sources:
- {name: erp, key: id}
- name: crm
  rename: {company: name}
fields:
- {name: name, type: company_name}
- {name: street, type: street}
- {name: postcode, type: postcode}
- {name: phone, type: phone}
- name: tax_id
  columns: [vat_number]
  type: identifier
blocking:
  passes:
  - name: postcode
    key:
    - {field: postcode}
  - name: start of name
    key:
    - {field: name, take: prefix, length: 3}
rules:
- name: learned
  kind: learned
  compare:
  - {field: name}
  - {field: street}
  - {field: postcode}
  - {field: phone}
  - {field: tax_id}
  trees: 3
  model: {format: 1, fitted_to: maf4353c2c246558c, link: false, comparisons: 5, labels: 24, trees: 3, numbers: eJztmQlUE0cYgINSJcil4lNECooVsKB4NewuZGd3rVC8qAciaqUCFQ/UegAeGFqroGCLeNRKRVB5ipZWoFhMhSw+D4qi1NYTpSjylKpcoqBS6c4mi0kMAcQQ
      D/73vjfZzcw//8x/zORl4Z6NNI9Xkb1r3ho6tsaWttp5Ah9nEw4gn1vFAt3cKyx7o0fQleG6dMCgHkC/1B8MuiYCSbejwBhROsg0ugKGlLrR/Ufb0i4bpkqO
      FvuDoosi0KEkCqSZbQM7fy0Awun9aXmuYjaS9Sd9gP+OADCq4HcgdHahIe52tyQ1LhbAfIgA4P0/BQkbfUFfoxRgvkqA7/YQ4GdmuOOetADfa0fiR87mgDGP
      U0HMKQnIW7QZeMZ+C3i8MPxd5cfTvbRugzz7Yrto3YZ2tAEU5WdWYH4y0Aw8gsezYgAMPgxhDNEM8QyHGGiGfIYihgoGHsnj6TGYMPRisGKwZXBkcGIIkyiy
      YmTbon7+VXeBc4ezYXikiREWZ5eETdqcgL3XJVE8d0VPzNBnCgY3JzAhAtkSPR6L22aJ3qsUo0eqO2YsGl+EdOxcj0JEX0074pfQWYwd5zs/9LuB5d05jHXx
      ysbKHHGsvNgEqxuGoLvML6KJQfZY2o0CdGCqEKsLcsU8N6Wj2C+J4tQ7KzC72cHYbXsvtq2YU4fOuqKDRfaek5G/zhXzLTLFoqdYsG3QU0/E7M/F4qeuW1Cn
      Ja6IKV+gxG9OEKmfOExJacsJ9DXnY1UC/bifkPoQAKVYaULsmTHDof+J57p8ZDEDpQ/ZfF0tFRPZHGwcq7ArHkjXwq3JVIO2tJVcVuNHdeJGSsdyOtxkMQJj
      w+0t2Je3USpk/rJthn+43N8OxwDpOy6P44FiP3lpLCciCPX5AmPIvgVxA9fQmjgrAs/3weol4r8pYdcq06+8R20tjm9gPjbEHWP7mDfQfk2JlexepWnJIaTE
      y/J2uJwPppPSWlCrwg72jOTqBk96tkQ3w94cWR/23kBI74Pycll2tsAapqk7AKwJUA7J7qr5auzmcrqW68fYNJJsG9+8SoH+uSNnM/cZrsmjFWuJUDEWxhHU
      yZ4jpPS+Rcv8rYka3C6K4iX7TaVK4G+wjAYfDKpHKYieUSwpHOFJ1eb1heNoyPbKPJBjc4PO1rsn4d7J88PVVVSunTPt4JBJCn7eh880yH2hT2N86BlCGXy9
      jAoMv8U+p259Rh6RRNMf7+7Jzh8wTUI0V1dL+eKgOdse7bcWKH9XEqVPufXMxO3qC+koryA8cXAJnXJqA9kS/a8jKwfMooyjDbNaOi5k4ijqao9kdv2P9SeR
      3VIcKNOCKmLa6PHAa7UDpe11tfMiEVuDWL/ULAht0j81X5pTkJMO1tnl5Y7su001WWw79/sInOunG/aZQg54zVypUveaEB3ceJ9Ho/kizkKoeV2Dmx03a83m
      Ue5+di8dZ7b9HoBz5ePY8aWLSkBr91aZ+xsGU4SvJau/IIGv1Trh2gx/v25sGILRfgbx9LLY7oTZuj5vnP2a4vpCfeLvc7Uqz91XiXeVOwUhz88AT0bPpCR5
      tg0+CBM+Iiu3XKBnGS14Ia4vhpoBh4FP8dCJ1uyzx198ie+4ZLyp+cp2BbL6g4tjhNVpfNrbuauCz6dHuZGTbw/FO3dzI2srDmskny6ZdGDvFpuGzQaVoaWS
      pzHvNzrP5AAL9jtjs82Ed90lwiXuG3B9fyAV6nD+ldulScI9dIkBugYNe+1ywIr9/EfmMSK8alD2y+pNJsRC5XdWUz4iky0jab0Bp+nvInXx48geyU9+5cRN
      z5vC1cgxre/F284Zy36UyFr1WTC4UyjlxauTz1MF8R4Vh8hzbimOqkPiz0eyYlKRbss3Cs5PWIrkr09AIQe366A2SflI9NAAZOAaYzSp03JUv3w9eq2PMdrR
      eR26Y7EuCudLos8ikLFEOAo5lFDGskznLktNhgumDsNcGpXHvDJXAf1nKU7qqCmMF77LfGIfjL/LnPg3VKtMeyJSi/z/sO+XifA0GQfrRfj1ZyI1/+FKOTxd
      pID7AUW0HX/apr66t5O7IR8V3i9la9fUiVlIgbBKgF8wQ5MLo1CuPnFwdVK5XjUGV8cao6n6pmm0nX/aZuwDkQJPHiqiKh8n1Etbk/rW55+268+Y1ScQX56u
      AMa0/7bdCDy3ubMbAnNDHdx5/7JIAsRsTnH3CeX8SP9gHUuxXiHC/8cRzezPR10PdG042+dndEIt3buje7zTWD0jy4TokpBSBN4x4H0gcUQ6YjHDsSEfX8iB
      16AGtZ//2qOl+atMa/NPuR4oY/2flMtVIlzvkQifz9ScuY+arjvykOUivFe1CO+kol79DxrrNMM=}
vetoes:
- {field: tax_id}
thresholds: {merge: 0.9, review: 0.2, floor: 0.3}
survivorship:
  record: [most_trusted_source]
  fill_gaps: true
  source_ranking: [erp, crm]
','["name", "street", "postcode", "phone", "email", "vat_number", "id"]','{"crm": {"company": "name", "street": "street", "postcode": "postcode", "phone": "phone", "email": "email", "vat_number": "vat_number"}, "erp": {"id": "id", "name": "name", "street": "street", "postcode": "postcode", "phone": "phone", "email": "email", "vat_number": "vat_number"}}',37,'[{"name": "postcode", "pairs": 27, "records_without_key": 5, "largest_blocks": []}, {"name": "start of name", "pairs": 100, "records_without_key": 0, "largest_blocks": []}]','{"format": 1, "records": 78, "candidate_pairs": 101, "entities": 51, "groups": 19, "records_in_groups": 46, "excluded_records": 0, "merge_pairs": 27, "review_pairs": 7, "unanswered_pairs": 2, "vetoed_pairs": 0, "pairs_below_floor": 68, "thresholds": {"merge": 0.9, "review": 0.2, "floor": 0.3}, "histogram": [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 6, 0, 0, 0, 0, 0, 0, 1, 0, 0, 25], "exact_copies": {"sets": 1, "repeats": 1, "repeats_not_merged": 0}, "passes": [{"name": "postcode", "pairs": 27, "records_without_key": 5, "largest_blocks": [], "matches_only_here": 1}, {"name": "start of name", "pairs": 100, "records_without_key": 0, "largest_blocks": [], "matches_only_here": 2}], "largest_groups": [{"entity_id": "E4DEB8EFA5C0026B", "size": 3}, {"entity_id": "E78C1357FF29B663", "size": 3}, {"entity_id": "EAE588360D202042", "size": 3}, {"entity_id": "EDEDC371B14C27D6", "size": 3}, {"entity_id": "E0BEB30E3D9ADE49", "size": 3}, {"entity_id": "E64771ACDAC8CE00", "size": 3}, {"entity_id": "EC994ED99CB5DDCA", "size": 3}, {"entity_id": "E3232A09779BECF2", "size": 3}, {"entity_id": "ED5B1AFFB2250EDA", "size": 2}, {"entity_id": "E2235FB34637736C", "size": 2}], "warnings": [], "missed_matches": 2, "suggested_pass": null, "outputs": [{"name": "error", "rows": 0}, {"name": "unique_rows", "rows": 30}, {"name": "exact_duplicates", "rows": 1}, {"name": "suspect_pairs", "rows": 4}]}','2026-12-30 23:45:54.649966',1,12,7,1,3);
INSERT INTO "runs_run" VALUES(5,'erasure','{"new": 0, "changed": 0, "removed": 1, "pairs": 0, "is_exact": false}','','','{}',5,'format: 1
mode: dedupe
sources:
- {name: erp, key: id}
- name: crm
  rename: {company: name}
fields:
- {name: name, type: company_name}
- {name: street, type: street}
- {name: postcode, type: postcode}
- {name: phone, type: phone}
- name: tax_id
  columns: [vat_number]
  type: identifier
blocking:
  passes:
  - name: postcode
    key:
    - {field: postcode}
  - name: start of name
    key:
    - {field: name, take: prefix, length: 3}
rules:
- name: learned
  kind: learned
  compare:
  - {field: name}
  - {field: street}
  - {field: postcode}
  - {field: phone}
  - {field: tax_id}
  trees: 3
  model: {format: 1, fitted_to: maf4353c2c246558c, link: false, comparisons: 5, labels: 24, trees: 3, numbers: eJztmQlUE0cYgINSJcil4lNECooVsKB4NewuZGd3rVC8qAciaqUCFQ/UegAeGFqroGCLeNRKRVB5ipZWoFhMhSw+D4qi1NYTpSjylKpcoqBS6c4mi0kMAcQQ
      D/73vjfZzcw//8x/zORl4Z6NNI9Xkb1r3ho6tsaWttp5Ah9nEw4gn1vFAt3cKyx7o0fQleG6dMCgHkC/1B8MuiYCSbejwBhROsg0ugKGlLrR/Ufb0i4bpkqO
      FvuDoosi0KEkCqSZbQM7fy0Awun9aXmuYjaS9Sd9gP+OADCq4HcgdHahIe52tyQ1LhbAfIgA4P0/BQkbfUFfoxRgvkqA7/YQ4GdmuOOetADfa0fiR87mgDGP
      U0HMKQnIW7QZeMZ+C3i8MPxd5cfTvbRugzz7Yrto3YZ2tAEU5WdWYH4y0Aw8gsezYgAMPgxhDNEM8QyHGGiGfIYihgoGHsnj6TGYMPRisGKwZXBkcGIIkyiy
      YmTbon7+VXeBc4ezYXikiREWZ5eETdqcgL3XJVE8d0VPzNBnCgY3JzAhAtkSPR6L22aJ3qsUo0eqO2YsGl+EdOxcj0JEX0074pfQWYwd5zs/9LuB5d05jHXx
      ysbKHHGsvNgEqxuGoLvML6KJQfZY2o0CdGCqEKsLcsU8N6Wj2C+J4tQ7KzC72cHYbXsvtq2YU4fOuqKDRfaek5G/zhXzLTLFoqdYsG3QU0/E7M/F4qeuW1Cn
      Ja6IKV+gxG9OEKmfOExJacsJ9DXnY1UC/bifkPoQAKVYaULsmTHDof+J57p8ZDEDpQ/ZfF0tFRPZHGwcq7ArHkjXwq3JVIO2tJVcVuNHdeJGSsdyOtxkMQJj
      w+0t2Je3USpk/rJthn+43N8OxwDpOy6P44FiP3lpLCciCPX5AmPIvgVxA9fQmjgrAs/3weol4r8pYdcq06+8R20tjm9gPjbEHWP7mDfQfk2JlexepWnJIaTE
      y/J2uJwPppPSWlCrwg72jOTqBk96tkQ3w94cWR/23kBI74Pycll2tsAapqk7AKwJUA7J7qr5auzmcrqW68fYNJJsG9+8SoH+uSNnM/cZrsmjFWuJUDEWxhHU
      yZ4jpPS+Rcv8rYka3C6K4iX7TaVK4G+wjAYfDKpHKYieUSwpHOFJ1eb1heNoyPbKPJBjc4PO1rsn4d7J88PVVVSunTPt4JBJCn7eh880yH2hT2N86BlCGXy9
      jAoMv8U+p259Rh6RRNMf7+7Jzh8wTUI0V1dL+eKgOdse7bcWKH9XEqVPufXMxO3qC+koryA8cXAJnXJqA9kS/a8jKwfMooyjDbNaOi5k4ijqao9kdv2P9SeR
      3VIcKNOCKmLa6PHAa7UDpe11tfMiEVuDWL/ULAht0j81X5pTkJMO1tnl5Y7su001WWw79/sInOunG/aZQg54zVypUveaEB3ceJ9Ho/kizkKoeV2Dmx03a83m
      Ue5+di8dZ7b9HoBz5ePY8aWLSkBr91aZ+xsGU4SvJau/IIGv1Trh2gx/v25sGILRfgbx9LLY7oTZuj5vnP2a4vpCfeLvc7Uqz91XiXeVOwUhz88AT0bPpCR5
      tg0+CBM+Iiu3XKBnGS14Ia4vhpoBh4FP8dCJ1uyzx198ie+4ZLyp+cp2BbL6g4tjhNVpfNrbuauCz6dHuZGTbw/FO3dzI2srDmskny6ZdGDvFpuGzQaVoaWS
      pzHvNzrP5AAL9jtjs82Ed90lwiXuG3B9fyAV6nD+ldulScI9dIkBugYNe+1ywIr9/EfmMSK8alD2y+pNJsRC5XdWUz4iky0jab0Bp+nvInXx48geyU9+5cRN
      z5vC1cgxre/F284Zy36UyFr1WTC4UyjlxauTz1MF8R4Vh8hzbimOqkPiz0eyYlKRbss3Cs5PWIrkr09AIQe366A2SflI9NAAZOAaYzSp03JUv3w9eq2PMdrR
      eR26Y7EuCudLos8ikLFEOAo5lFDGskznLktNhgumDsNcGpXHvDJXAf1nKU7qqCmMF77LfGIfjL/LnPg3VKtMeyJSi/z/sO+XifA0GQfrRfj1ZyI1/+FKOTxd
      pID7AUW0HX/apr66t5O7IR8V3i9la9fUiVlIgbBKgF8wQ5MLo1CuPnFwdVK5XjUGV8cao6n6pmm0nX/aZuwDkQJPHiqiKh8n1Etbk/rW55+268+Y1ScQX56u
      AMa0/7bdCDy3ubMbAnNDHdx5/7JIAsRsTnH3CeX8SP9gHUuxXiHC/8cRzezPR10PdG042+dndEIt3buje7zTWD0jy4TokpBSBN4x4H0gcUQ6YjHDsSEfX8iB
      16AGtZ//2qOl+atMa/NPuR4oY/2flMtVIlzvkQifz9ScuY+arjvykOUivFe1CO+kol79DxrrNMM=}
vetoes:
- {field: tax_id}
thresholds: {merge: 0.9, review: 0.2, floor: 0.3}
survivorship:
  record: [most_trusted_source]
  fill_gaps: true
  source_ranking: [erp, crm]
','["name", "street", "postcode", "phone", "email", "vat_number", "id"]','{"crm": {"company": "name", "street": "street", "postcode": "postcode", "phone": "phone", "email": "email", "vat_number": "vat_number"}, "erp": {"id": "id", "name": "name", "street": "street", "postcode": "postcode", "phone": "phone", "email": "email", "vat_number": "vat_number"}}',37,'[{"name": "postcode", "pairs": 27, "records_without_key": 5, "largest_blocks": [{"key": "b207nu", "records": 3, "pairs": 3, "oversized": false}, {"key": "bs49xt", "records": 3, "pairs": 3, "oversized": false}, {"key": "l38ra", "records": 3, "pairs": 3, "oversized": false}, {"key": "ls136pl", "records": 3, "pairs": 3, "oversized": false}, {"key": "ng57ux", "records": 3, "pairs": 3, "oversized": false}, {"key": "b141an", "records": 2, "pairs": 1, "oversized": false}, {"key": "b149he", "records": 2, "pairs": 1, "oversized": false}, {"key": "b43fg", "records": 2, "pairs": 1, "oversized": false}, {"key": "g207ya", "records": 2, "pairs": 1, "oversized": false}, {"key": "g76ww", "records": 2, "pairs": 1, "oversized": false}]}, {"name": "start of name", "pairs": 100, "records_without_key": 0, "largest_blocks": [{"key": "fai", "records": 6, "pairs": 15, "oversized": false}, {"key": "bel", "records": 5, "pairs": 10, "oversized": false}, {"key": "gle", "records": 5, "pairs": 10, "oversized": false}, {"key": "mel", "records": 5, "pairs": 10, "oversized": false}, {"key": "rad", "records": 5, "pairs": 10, "oversized": false}, {"key": "cal", "records": 4, "pairs": 6, "oversized": false}, {"key": "elw", "records": 4, "pairs": 6, "oversized": false}, {"key": "nor", "records": 4, "pairs": 6, "oversized": false}, {"key": "pem", "records": 4, "pairs": 6, "oversized": false}, {"key": "sel", "records": 4, "pairs": 6, "oversized": false}]}]','{"format": 1, "records": 77, "candidate_pairs": 101, "entities": 50, "groups": 19, "records_in_groups": 46, "excluded_records": 0, "merge_pairs": 27, "review_pairs": 7, "unanswered_pairs": 2, "vetoed_pairs": 0, "pairs_below_floor": 68, "thresholds": {"merge": 0.9, "review": 0.2, "floor": 0.3}, "histogram": [0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 6, 0, 0, 0, 0, 0, 0, 1, 0, 0, 25], "exact_copies": {"sets": 1, "repeats": 1, "repeats_not_merged": 0}, "passes": [{"name": "postcode", "pairs": 27, "records_without_key": 5, "largest_blocks": [{"key": "b207nu", "records": 3, "pairs": 3, "oversized": false}, {"key": "bs49xt", "records": 3, "pairs": 3, "oversized": false}, {"key": "l38ra", "records": 3, "pairs": 3, "oversized": false}, {"key": "ls136pl", "records": 3, "pairs": 3, "oversized": false}, {"key": "ng57ux", "records": 3, "pairs": 3, "oversized": false}, {"key": "b141an", "records": 2, "pairs": 1, "oversized": false}, {"key": "b149he", "records": 2, "pairs": 1, "oversized": false}, {"key": "b43fg", "records": 2, "pairs": 1, "oversized": false}, {"key": "g207ya", "records": 2, "pairs": 1, "oversized": false}, {"key": "g76ww", "records": 2, "pairs": 1, "oversized": false}], "matches_only_here": 1}, {"name": "start of name", "pairs": 100, "records_without_key": 0, "largest_blocks": [{"key": "fai", "records": 6, "pairs": 15, "oversized": false}, {"key": "bel", "records": 5, "pairs": 10, "oversized": false}, {"key": "gle", "records": 5, "pairs": 10, "oversized": false}, {"key": "mel", "records": 5, "pairs": 10, "oversized": false}, {"key": "rad", "records": 5, "pairs": 10, "oversized": false}, {"key": "cal", "records": 4, "pairs": 6, "oversized": false}, {"key": "elw", "records": 4, "pairs": 6, "oversized": false}, {"key": "nor", "records": 4, "pairs": 6, "oversized": false}, {"key": "pem", "records": 4, "pairs": 6, "oversized": false}, {"key": "sel", "records": 4, "pairs": 6, "oversized": false}], "matches_only_here": 2}], "largest_groups": [{"entity_id": "E4DEB8EFA5C0026B", "size": 3}, {"entity_id": "E78C1357FF29B663", "size": 3}, {"entity_id": "EAE588360D202042", "size": 3}, {"entity_id": "EDEDC371B14C27D6", "size": 3}, {"entity_id": "E0BEB30E3D9ADE49", "size": 3}, {"entity_id": "E64771ACDAC8CE00", "size": 3}, {"entity_id": "EC994ED99CB5DDCA", "size": 3}, {"entity_id": "E3232A09779BECF2", "size": 3}, {"entity_id": "ED5B1AFFB2250EDA", "size": 2}, {"entity_id": "E2235FB34637736C", "size": 2}], "warnings": [], "missed_matches": 2, "suggested_pass": null, "outputs": [{"name": "error", "rows": 0}, {"name": "unique_rows", "rows": 29}, {"name": "exact_duplicates", "rows": 1}, {"name": "suspect_pairs", "rows": 4}]}','2026-12-30 23:45:55.718504',1,15,7,1,4);
INSERT INTO "runs_run" VALUES(6,'what-if','{}','','format: 1
mode: dedupe
sources:
- {name: erp, key: id}
- name: crm
  rename: {company: name}
fields:
- {name: name, type: company_name}
- {name: street, type: street}
- {name: postcode, type: postcode}
- {name: phone, type: phone}
- name: tax_id
  columns: [vat_number]
  type: identifier
blocking:
  passes:
  - name: postcode
    key:
    - {field: postcode}
  - name: start of name
    key:
    - {field: name, take: prefix, length: 3}
rules:
- name: learned
  kind: learned
  compare:
  - {field: name}
  - {field: street}
  - {field: postcode}
  - {field: phone}
  - {field: tax_id}
  trees: 3
  model: {format: 1, fitted_to: maf4353c2c246558c, link: false, comparisons: 5, labels: 24, trees: 3, numbers: eJztmQlUE0cYgINSJcil4lNECooVsKB4NewuZGd3rVC8qAciaqUCFQ/UegAeGFqroGCLeNRKRVB5ipZWoFhMhSw+D4qi1NYTpSjylKpcoqBS6c4mi0kMAcQQ
      D/73vjfZzcw//8x/zORl4Z6NNI9Xkb1r3ho6tsaWttp5Ah9nEw4gn1vFAt3cKyx7o0fQleG6dMCgHkC/1B8MuiYCSbejwBhROsg0ugKGlLrR/Ufb0i4bpkqO
      FvuDoosi0KEkCqSZbQM7fy0Awun9aXmuYjaS9Sd9gP+OADCq4HcgdHahIe52tyQ1LhbAfIgA4P0/BQkbfUFfoxRgvkqA7/YQ4GdmuOOetADfa0fiR87mgDGP
      U0HMKQnIW7QZeMZ+C3i8MPxd5cfTvbRugzz7Yrto3YZ2tAEU5WdWYH4y0Aw8gsezYgAMPgxhDNEM8QyHGGiGfIYihgoGHsnj6TGYMPRisGKwZXBkcGIIkyiy
      YmTbon7+VXeBc4ezYXikiREWZ5eETdqcgL3XJVE8d0VPzNBnCgY3JzAhAtkSPR6L22aJ3qsUo0eqO2YsGl+EdOxcj0JEX0074pfQWYwd5zs/9LuB5d05jHXx
      ysbKHHGsvNgEqxuGoLvML6KJQfZY2o0CdGCqEKsLcsU8N6Wj2C+J4tQ7KzC72cHYbXsvtq2YU4fOuqKDRfaek5G/zhXzLTLFoqdYsG3QU0/E7M/F4qeuW1Cn
      Ja6IKV+gxG9OEKmfOExJacsJ9DXnY1UC/bifkPoQAKVYaULsmTHDof+J57p8ZDEDpQ/ZfF0tFRPZHGwcq7ArHkjXwq3JVIO2tJVcVuNHdeJGSsdyOtxkMQJj
      w+0t2Je3USpk/rJthn+43N8OxwDpOy6P44FiP3lpLCciCPX5AmPIvgVxA9fQmjgrAs/3weol4r8pYdcq06+8R20tjm9gPjbEHWP7mDfQfk2JlexepWnJIaTE
      y/J2uJwPppPSWlCrwg72jOTqBk96tkQ3w94cWR/23kBI74Pycll2tsAapqk7AKwJUA7J7qr5auzmcrqW68fYNJJsG9+8SoH+uSNnM/cZrsmjFWuJUDEWxhHU
      yZ4jpPS+Rcv8rYka3C6K4iX7TaVK4G+wjAYfDKpHKYieUSwpHOFJ1eb1heNoyPbKPJBjc4PO1rsn4d7J88PVVVSunTPt4JBJCn7eh880yH2hT2N86BlCGXy9
      jAoMv8U+p259Rh6RRNMf7+7Jzh8wTUI0V1dL+eKgOdse7bcWKH9XEqVPufXMxO3qC+koryA8cXAJnXJqA9kS/a8jKwfMooyjDbNaOi5k4ijqao9kdv2P9SeR
      3VIcKNOCKmLa6PHAa7UDpe11tfMiEVuDWL/ULAht0j81X5pTkJMO1tnl5Y7su001WWw79/sInOunG/aZQg54zVypUveaEB3ceJ9Ho/kizkKoeV2Dmx03a83m
      Ue5+di8dZ7b9HoBz5ePY8aWLSkBr91aZ+xsGU4SvJau/IIGv1Trh2gx/v25sGILRfgbx9LLY7oTZuj5vnP2a4vpCfeLvc7Uqz91XiXeVOwUhz88AT0bPpCR5
      tg0+CBM+Iiu3XKBnGS14Ia4vhpoBh4FP8dCJ1uyzx198ie+4ZLyp+cp2BbL6g4tjhNVpfNrbuauCz6dHuZGTbw/FO3dzI2srDmskny6ZdGDvFpuGzQaVoaWS
      pzHvNzrP5AAL9jtjs82Ed90lwiXuG3B9fyAV6nD+ldulScI9dIkBugYNe+1ywIr9/EfmMSK8alD2y+pNJsRC5XdWUz4iky0jab0Bp+nvInXx48geyU9+5cRN
      z5vC1cgxre/F284Zy36UyFr1WTC4UyjlxauTz1MF8R4Vh8hzbimOqkPiz0eyYlKRbss3Cs5PWIrkr09AIQe366A2SflI9NAAZOAaYzSp03JUv3w9eq2PMdrR
      eR26Y7EuCudLos8ikLFEOAo5lFDGskznLktNhgumDsNcGpXHvDJXAf1nKU7qqCmMF77LfGIfjL/LnPg3VKtMeyJSi/z/sO+XifA0GQfrRfj1ZyI1/+FKOTxd
      pID7AUW0HX/apr66t5O7IR8V3i9la9fUiVlIgbBKgF8wQ5MLo1CuPnFwdVK5XjUGV8cao6n6pmm0nX/aZuwDkQJPHiqiKh8n1Etbk/rW55+268+Y1ScQX56u
      AMa0/7bdCDy3ubMbAnNDHdx5/7JIAsRsTnH3CeX8SP9gHUuxXiHC/8cRzezPR10PdG042+dndEIt3buje7zTWD0jy4TokpBSBN4x4H0gcUQ6YjHDsSEfX8iB
      16AGtZ//2qOl+atMa/NPuR4oY/2flMtVIlzvkQifz9ScuY+arjvykOUivFe1CO+kol79DxrrNMM=}
vetoes:
- {field: tax_id}
thresholds: {merge: 0.97, review: 0.2, floor: 0.3}
survivorship:
  record: [most_trusted_source]
  fill_gaps: true
  source_ranking: [erp, crm]
','{"other_records": 0, "live": {"entities": 50, "queue": 2, "contradicted": 2, "quality": {"threshold": 0.9, "tp": 12, "fp": 0, "fn": 6, "precision": 1.0, "recall": 0.6666666666666666, "labels": 34}, "estimates": {"precision": {"low": 0.111111, "value": 1.0, "high": 1.0}, "recall": {"low": 0.042614, "value": 0.771429, "high": 0.84375}, "recall_assuming_nothing": 0.042614, "draws": 40, "unanswered": 23}}, "draft": {"entities": 50, "queue": 2, "contradicted": 2, "quality": {"threshold": 0.97, "tp": 11, "fp": 0, "fn": 7, "precision": 1.0, "recall": 0.6111111111111112, "labels": 34}, "estimates": {"precision": null, "recall": null, "recall_assuming_nothing": null, "draws": 40, "unanswered": 25}}, "merges": {"count": 0, "parts": 0, "examples": []}, "splits": {"count": 0, "parts": 0, "examples": []}, "values": {"count": 0, "examples": []}, "contradicted": {"count": 2, "examples": [{"left": 42, "right": 43, "label": "match", "live_score": null, "draft_score": null}, {"left": 43, "right": 44, "label": "match", "live_score": null, "draft_score": null}]}, "queued": {"count": 0, "examples": []}, "dequeued": {"count": 0, "examples": []}}',6,'format: 1
mode: dedupe
sources:
- {name: erp, key: id}
- name: crm
  rename: {company: name}
fields:
- {name: name, type: company_name}
- {name: street, type: street}
- {name: postcode, type: postcode}
- {name: phone, type: phone}
- name: tax_id
  columns: [vat_number]
  type: identifier
blocking:
  passes:
  - name: postcode
    key:
    - {field: postcode}
  - name: start of name
    key:
    - {field: name, take: prefix, length: 3}
rules:
- name: learned
  kind: learned
  compare:
  - {field: name}
  - {field: street}
  - {field: postcode}
  - {field: phone}
  - {field: tax_id}
  trees: 3
  model: {format: 1, fitted_to: maf4353c2c246558c, link: false, comparisons: 5, labels: 24, trees: 3, numbers: eJztmQlUE0cYgINSJcil4lNECooVsKB4NewuZGd3rVC8qAciaqUCFQ/UegAeGFqroGCLeNRKRVB5ipZWoFhMhSw+D4qi1NYTpSjylKpcoqBS6c4mi0kMAcQQ
      D/73vjfZzcw//8x/zORl4Z6NNI9Xkb1r3ho6tsaWttp5Ah9nEw4gn1vFAt3cKyx7o0fQleG6dMCgHkC/1B8MuiYCSbejwBhROsg0ugKGlLrR/Ufb0i4bpkqO
      FvuDoosi0KEkCqSZbQM7fy0Awun9aXmuYjaS9Sd9gP+OADCq4HcgdHahIe52tyQ1LhbAfIgA4P0/BQkbfUFfoxRgvkqA7/YQ4GdmuOOetADfa0fiR87mgDGP
      U0HMKQnIW7QZeMZ+C3i8MPxd5cfTvbRugzz7Yrto3YZ2tAEU5WdWYH4y0Aw8gsezYgAMPgxhDNEM8QyHGGiGfIYihgoGHsnj6TGYMPRisGKwZXBkcGIIkyiy
      YmTbon7+VXeBc4ezYXikiREWZ5eETdqcgL3XJVE8d0VPzNBnCgY3JzAhAtkSPR6L22aJ3qsUo0eqO2YsGl+EdOxcj0JEX0074pfQWYwd5zs/9LuB5d05jHXx
      ysbKHHGsvNgEqxuGoLvML6KJQfZY2o0CdGCqEKsLcsU8N6Wj2C+J4tQ7KzC72cHYbXsvtq2YU4fOuqKDRfaek5G/zhXzLTLFoqdYsG3QU0/E7M/F4qeuW1Cn
      Ja6IKV+gxG9OEKmfOExJacsJ9DXnY1UC/bifkPoQAKVYaULsmTHDof+J57p8ZDEDpQ/ZfF0tFRPZHGwcq7ArHkjXwq3JVIO2tJVcVuNHdeJGSsdyOtxkMQJj
      w+0t2Je3USpk/rJthn+43N8OxwDpOy6P44FiP3lpLCciCPX5AmPIvgVxA9fQmjgrAs/3weol4r8pYdcq06+8R20tjm9gPjbEHWP7mDfQfk2JlexepWnJIaTE
      y/J2uJwPppPSWlCrwg72jOTqBk96tkQ3w94cWR/23kBI74Pycll2tsAapqk7AKwJUA7J7qr5auzmcrqW68fYNJJsG9+8SoH+uSNnM/cZrsmjFWuJUDEWxhHU
      yZ4jpPS+Rcv8rYka3C6K4iX7TaVK4G+wjAYfDKpHKYieUSwpHOFJ1eb1heNoyPbKPJBjc4PO1rsn4d7J88PVVVSunTPt4JBJCn7eh880yH2hT2N86BlCGXy9
      jAoMv8U+p259Rh6RRNMf7+7Jzh8wTUI0V1dL+eKgOdse7bcWKH9XEqVPufXMxO3qC+koryA8cXAJnXJqA9kS/a8jKwfMooyjDbNaOi5k4ijqao9kdv2P9SeR
      3VIcKNOCKmLa6PHAa7UDpe11tfMiEVuDWL/ULAht0j81X5pTkJMO1tnl5Y7su001WWw79/sInOunG/aZQg54zVypUveaEB3ceJ9Ho/kizkKoeV2Dmx03a83m
      Ue5+di8dZ7b9HoBz5ePY8aWLSkBr91aZ+xsGU4SvJau/IIGv1Trh2gx/v25sGILRfgbx9LLY7oTZuj5vnP2a4vpCfeLvc7Uqz91XiXeVOwUhz88AT0bPpCR5
      tg0+CBM+Iiu3XKBnGS14Ia4vhpoBh4FP8dCJ1uyzx198ie+4ZLyp+cp2BbL6g4tjhNVpfNrbuauCz6dHuZGTbw/FO3dzI2srDmskny6ZdGDvFpuGzQaVoaWS
      pzHvNzrP5AAL9jtjs82Ed90lwiXuG3B9fyAV6nD+ldulScI9dIkBugYNe+1ywIr9/EfmMSK8alD2y+pNJsRC5XdWUz4iky0jab0Bp+nvInXx48geyU9+5cRN
      z5vC1cgxre/F284Zy36UyFr1WTC4UyjlxauTz1MF8R4Vh8hzbimOqkPiz0eyYlKRbss3Cs5PWIrkr09AIQe366A2SflI9NAAZOAaYzSp03JUv3w9eq2PMdrR
      eR26Y7EuCudLos8ikLFEOAo5lFDGskznLktNhgumDsNcGpXHvDJXAf1nKU7qqCmMF77LfGIfjL/LnPg3VKtMeyJSi/z/sO+XifA0GQfrRfj1ZyI1/+FKOTxd
      pID7AUW0HX/apr66t5O7IR8V3i9la9fUiVlIgbBKgF8wQ5MLo1CuPnFwdVK5XjUGV8cao6n6pmm0nX/aZuwDkQJPHiqiKh8n1Etbk/rW55+268+Y1ScQX56u
      AMa0/7bdCDy3ubMbAnNDHdx5/7JIAsRsTnH3CeX8SP9gHUuxXiHC/8cRzezPR10PdG042+dndEIt3buje7zTWD0jy4TokpBSBN4x4H0gcUQ6YjHDsSEfX8iB
      16AGtZ//2qOl+atMa/NPuR4oY/2flMtVIlzvkQifz9ScuY+arjvykOUivFe1CO+kol79DxrrNMM=}
vetoes:
- {field: tax_id}
thresholds: {merge: 0.97, review: 0.2, floor: 0.3}
survivorship:
  record: [most_trusted_source]
  fill_gaps: true
  source_ranking: [erp, crm]
','["name", "street", "postcode", "phone", "email", "vat_number", "id"]','{"crm": {"company": "name", "street": "street", "postcode": "postcode", "phone": "phone", "email": "email", "vat_number": "vat_number"}, "erp": {"id": "id", "name": "name", "street": "street", "postcode": "postcode", "phone": "phone", "email": "email", "vat_number": "vat_number"}}',37,'[{"name": "postcode", "pairs": 27, "records_without_key": 5, "largest_blocks": [{"key": "b207nu", "records": 3, "pairs": 3, "oversized": false}, {"key": "bs49xt", "records": 3, "pairs": 3, "oversized": false}, {"key": "l38ra", "records": 3, "pairs": 3, "oversized": false}, {"key": "ls136pl", "records": 3, "pairs": 3, "oversized": false}, {"key": "ng57ux", "records": 3, "pairs": 3, "oversized": false}, {"key": "b141an", "records": 2, "pairs": 1, "oversized": false}, {"key": "b149he", "records": 2, "pairs": 1, "oversized": false}, {"key": "b43fg", "records": 2, "pairs": 1, "oversized": false}, {"key": "g207ya", "records": 2, "pairs": 1, "oversized": false}, {"key": "g76ww", "records": 2, "pairs": 1, "oversized": false}]}, {"name": "start of name", "pairs": 100, "records_without_key": 0, "largest_blocks": [{"key": "fai", "records": 6, "pairs": 15, "oversized": false}, {"key": "bel", "records": 5, "pairs": 10, "oversized": false}, {"key": "gle", "records": 5, "pairs": 10, "oversized": false}, {"key": "mel", "records": 5, "pairs": 10, "oversized": false}, {"key": "rad", "records": 5, "pairs": 10, "oversized": false}, {"key": "cal", "records": 4, "pairs": 6, "oversized": false}, {"key": "elw", "records": 4, "pairs": 6, "oversized": false}, {"key": "nor", "records": 4, "pairs": 6, "oversized": false}, {"key": "pem", "records": 4, "pairs": 6, "oversized": false}, {"key": "sel", "records": 4, "pairs": 6, "oversized": false}]}]','{}',NULL,1,18,7,1,5);
CREATE TABLE "runs_run_loads" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "run_id" bigint NOT NULL REFERENCES "runs_run" ("id") DEFERRABLE INITIALLY DEFERRED, "load_id" bigint NOT NULL REFERENCES "sources_load" ("id") DEFERRABLE INITIALLY DEFERRED);
INSERT INTO "runs_run_loads" VALUES(1,1,1);
INSERT INTO "runs_run_loads" VALUES(2,1,2);
INSERT INTO "runs_run_loads" VALUES(3,2,4);
INSERT INTO "runs_run_loads" VALUES(4,2,5);
INSERT INTO "runs_run_loads" VALUES(5,3,4);
INSERT INTO "runs_run_loads" VALUES(6,3,5);
INSERT INTO "runs_run_loads" VALUES(7,4,4);
INSERT INTO "runs_run_loads" VALUES(8,4,6);
INSERT INTO "runs_run_loads" VALUES(9,5,6);
INSERT INTO "runs_run_loads" VALUES(10,5,7);
INSERT INTO "runs_run_loads" VALUES(11,6,6);
INSERT INTO "runs_run_loads" VALUES(12,6,7);
CREATE TABLE "sources_load" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "kind" varchar(10) NOT NULL, "file_name" varchar(200) NOT NULL, "file" varchar(100) NOT NULL, "layout" text NOT NULL CHECK ((JSON_VALID("layout") OR "layout" IS NULL)), "source_settings" text NOT NULL CHECK ((JSON_VALID("source_settings") OR "source_settings" IS NULL)), "removal_column" text NOT NULL, "max_removed" smallint unsigned NOT NULL CHECK ("max_removed" >= 0), "columns" text NOT NULL CHECK ((JSON_VALID("columns") OR "columns" IS NULL)), "generation" integer unsigned NULL CHECK ("generation" >= 0), "counts" text NOT NULL CHECK ((JSON_VALID("counts") OR "counts" IS NULL)), "warnings" text NOT NULL CHECK ((JSON_VALID("warnings") OR "warnings" IS NULL)), "uploaded_at" datetime NOT NULL, "campaign_id" bigint NOT NULL REFERENCES "campaigns_campaign" ("id") DEFERRABLE INITIALLY DEFERRED, "job_id" bigint NULL UNIQUE REFERENCES "jobs_job" ("id") DEFERRABLE INITIALLY DEFERRED, "uploaded_by_id" bigint NULL REFERENCES "accounts_user" ("id") DEFERRABLE INITIALLY DEFERRED, "source_id" bigint NULL REFERENCES "sources_source" ("id") DEFERRABLE INITIALLY DEFERRED);
INSERT INTO "sources_load" VALUES(1,'snapshot','erp.csv','uploads/5eb3dcdfe03c4cf18e8c6377c4093bc1','{"encoding": null, "separator": null, "header_line": null, "sheet": null}','{"name": "erp", "key": "id", "rename": {}, "formats": {"date_order": null, "decimal_mark": null}}','',50,'["id", "name", "street", "postcode", "phone", "email", "vat_number"]',1,'{"records": 45, "new": 45, "changed": 0, "unchanged": 0, "removed": 0}','[]','2026-12-30 23:45:43.495046',1,1,1,1);
INSERT INTO "sources_load" VALUES(2,'snapshot','crm.csv','uploads/2e4e9696f5ad4e49a38cec06a62d59e3','{"encoding": null, "separator": null, "header_line": null, "sheet": null}','{"name": "crm", "key": null, "rename": {}, "formats": {"date_order": null, "decimal_mark": null}}','',50,'["company", "street", "postcode", "phone", "email", "vat_number"]',1,'{"records": 34, "new": 34, "changed": 0, "unchanged": 0, "removed": 0}','[]','2026-12-30 23:45:44.595143',1,2,1,2);
INSERT INTO "sources_load" VALUES(3,'snapshot','erp.csv','uploads/4d91e22470554c57a64e3328ef2e2ea4','{"encoding": null, "separator": null, "header_line": null, "sheet": null}','{"name": "erp", "key": "id", "rename": {}, "formats": {"date_order": null, "decimal_mark": null}}','',50,'["id", "name", "street", "postcode", "phone", "email", "vat_number"]',2,'{"records": 45, "new": 0, "changed": 1, "unchanged": 44, "removed": 0}','[]','2026-12-30 23:45:46.699759',1,4,1,1);
INSERT INTO "sources_load" VALUES(4,'snapshot','crm.csv','uploads/0428a74c3b9d4a99b7f7b560742c5994','{"encoding": null, "separator": null, "header_line": null, "sheet": null}','{"name": "crm", "key": null, "rename": {"company": "name"}, "formats": {"date_order": null, "decimal_mark": null}}','',50,'["company", "street", "postcode", "phone", "email", "vat_number"]',2,'{"records": 34, "new": 0, "changed": 1, "unchanged": 33, "removed": 0}','[]','2026-12-30 23:45:46.947380',1,5,1,2);
INSERT INTO "sources_load" VALUES(5,'delta','erp.csv','uploads/1d1e196aff2943398f8f4fd823af8e88','{"encoding": null, "separator": null, "header_line": null, "sheet": null}','{"name": "erp", "key": "id", "rename": {}, "formats": {"date_order": null, "decimal_mark": null}}','',50,'["id", "name", "street", "postcode", "phone", "email", "vat_number"]',3,'{"records": 45, "new": 1, "changed": 1, "unchanged": 0, "removed": 1}','[]','2026-12-30 23:45:47.199388',1,6,1,1);
INSERT INTO "sources_load" VALUES(6,'erasure','Erasure of record 45','','{"encoding": null, "separator": null, "header_line": null, "sheet": null}','{"name": "erp", "key": "id", "rename": {}, "formats": {"date_order": null, "decimal_mark": null}}','',100,'["id", "name", "street", "postcode", "phone", "email", "vat_number"]',4,'{"records": 44, "new": 0, "changed": 0, "unchanged": 0, "removed": 1}','[]','2026-12-30 23:45:54.066416',1,12,1,1);
INSERT INTO "sources_load" VALUES(7,'erasure','Erasure of record 77','','{"encoding": null, "separator": null, "header_line": null, "sheet": null}','{"name": "crm", "key": null, "rename": {"company": "name"}, "formats": {"date_order": null, "decimal_mark": null}}','',100,'["company", "street", "postcode", "phone", "email", "vat_number"]',3,'{"records": 33, "new": 0, "changed": 0, "unchanged": 0, "removed": 1}','[]','2026-12-30 23:45:54.894491',1,15,1,2);
INSERT INTO "sources_load" VALUES(8,'snapshot','leads.csv','uploads/e3e134e5f6db4d62bde40bb0b582c797','{}','{}','',100,'[]',NULL,'{}','[]','2026-12-30 23:45:57.398677',1,NULL,1,NULL);
CREATE TABLE "sources_record" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "key" varchar(255) NOT NULL, "first_load_id" bigint NOT NULL, "source_id" bigint NOT NULL REFERENCES "sources_source" ("id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "one_record_a_key" UNIQUE ("source_id", "key"));
INSERT INTO "sources_record" VALUES(1,'10001',1,1);
INSERT INTO "sources_record" VALUES(2,'10002',1,1);
INSERT INTO "sources_record" VALUES(3,'10003',1,1);
INSERT INTO "sources_record" VALUES(4,'10004',1,1);
INSERT INTO "sources_record" VALUES(5,'10005',1,1);
INSERT INTO "sources_record" VALUES(6,'10006',1,1);
INSERT INTO "sources_record" VALUES(7,'10007',1,1);
INSERT INTO "sources_record" VALUES(8,'10008',1,1);
INSERT INTO "sources_record" VALUES(9,'10009',1,1);
INSERT INTO "sources_record" VALUES(10,'10010',1,1);
INSERT INTO "sources_record" VALUES(11,'10011',1,1);
INSERT INTO "sources_record" VALUES(12,'10012',1,1);
INSERT INTO "sources_record" VALUES(13,'10013',1,1);
INSERT INTO "sources_record" VALUES(14,'10014',1,1);
INSERT INTO "sources_record" VALUES(15,'10015',1,1);
INSERT INTO "sources_record" VALUES(16,'10016',1,1);
INSERT INTO "sources_record" VALUES(17,'10017',1,1);
INSERT INTO "sources_record" VALUES(18,'10018',1,1);
INSERT INTO "sources_record" VALUES(19,'10019',1,1);
INSERT INTO "sources_record" VALUES(20,'10020',1,1);
INSERT INTO "sources_record" VALUES(21,'10021',1,1);
INSERT INTO "sources_record" VALUES(22,'10022',1,1);
INSERT INTO "sources_record" VALUES(23,'10023',1,1);
INSERT INTO "sources_record" VALUES(24,'10024',1,1);
INSERT INTO "sources_record" VALUES(25,'10025',1,1);
INSERT INTO "sources_record" VALUES(26,'10026',1,1);
INSERT INTO "sources_record" VALUES(27,'10027',1,1);
INSERT INTO "sources_record" VALUES(28,'10028',1,1);
INSERT INTO "sources_record" VALUES(29,'10029',1,1);
INSERT INTO "sources_record" VALUES(30,'10030',1,1);
INSERT INTO "sources_record" VALUES(31,'10031',1,1);
INSERT INTO "sources_record" VALUES(32,'10032',1,1);
INSERT INTO "sources_record" VALUES(33,'10033',1,1);
INSERT INTO "sources_record" VALUES(34,'10034',1,1);
INSERT INTO "sources_record" VALUES(35,'10035',1,1);
INSERT INTO "sources_record" VALUES(36,'10036',1,1);
INSERT INTO "sources_record" VALUES(37,'10037',1,1);
INSERT INTO "sources_record" VALUES(38,'10038',1,1);
INSERT INTO "sources_record" VALUES(39,'10039',1,1);
INSERT INTO "sources_record" VALUES(40,'10040',1,1);
INSERT INTO "sources_record" VALUES(41,'10041',1,1);
INSERT INTO "sources_record" VALUES(42,'10042',1,1);
INSERT INTO "sources_record" VALUES(43,'10043',1,1);
INSERT INTO "sources_record" VALUES(44,'10044',1,1);
INSERT INTO "sources_record" VALUES(45,'(erased record 45)',1,1);
INSERT INTO "sources_record" VALUES(46,'1',2,2);
INSERT INTO "sources_record" VALUES(47,'2',2,2);
INSERT INTO "sources_record" VALUES(48,'3',2,2);
INSERT INTO "sources_record" VALUES(49,'4',2,2);
INSERT INTO "sources_record" VALUES(50,'5',2,2);
INSERT INTO "sources_record" VALUES(51,'6',2,2);
INSERT INTO "sources_record" VALUES(52,'7',2,2);
INSERT INTO "sources_record" VALUES(53,'8',2,2);
INSERT INTO "sources_record" VALUES(54,'9',2,2);
INSERT INTO "sources_record" VALUES(55,'10',2,2);
INSERT INTO "sources_record" VALUES(56,'11',2,2);
INSERT INTO "sources_record" VALUES(57,'12',2,2);
INSERT INTO "sources_record" VALUES(58,'13',2,2);
INSERT INTO "sources_record" VALUES(59,'14',2,2);
INSERT INTO "sources_record" VALUES(60,'15',2,2);
INSERT INTO "sources_record" VALUES(61,'16',2,2);
INSERT INTO "sources_record" VALUES(62,'17',2,2);
INSERT INTO "sources_record" VALUES(63,'18',2,2);
INSERT INTO "sources_record" VALUES(64,'19',2,2);
INSERT INTO "sources_record" VALUES(65,'20',2,2);
INSERT INTO "sources_record" VALUES(66,'21',2,2);
INSERT INTO "sources_record" VALUES(67,'22',2,2);
INSERT INTO "sources_record" VALUES(68,'23',2,2);
INSERT INTO "sources_record" VALUES(69,'24',2,2);
INSERT INTO "sources_record" VALUES(70,'25',2,2);
INSERT INTO "sources_record" VALUES(71,'26',2,2);
INSERT INTO "sources_record" VALUES(72,'27',2,2);
INSERT INTO "sources_record" VALUES(73,'28',2,2);
INSERT INTO "sources_record" VALUES(74,'29',2,2);
INSERT INTO "sources_record" VALUES(75,'30',2,2);
INSERT INTO "sources_record" VALUES(76,'31',2,2);
INSERT INTO "sources_record" VALUES(77,'(erased record 77)',2,2);
INSERT INTO "sources_record" VALUES(78,'33',2,2);
INSERT INTO "sources_record" VALUES(79,'34',2,2);
INSERT INTO "sources_record" VALUES(80,'10046',5,1);
CREATE TABLE "sources_recordversion" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "since" integer unsigned NOT NULL CHECK ("since" >= 0), "until" integer unsigned NULL CHECK ("until" >= 0), "cells" text NOT NULL, "load_id" bigint NOT NULL REFERENCES "sources_load" ("id") DEFERRABLE INITIALLY DEFERRED, "record_id" bigint NOT NULL REFERENCES "sources_record" ("id") DEFERRABLE INITIALLY DEFERRED);
INSERT INTO "sources_recordversion" VALUES(1,1,NULL,'["10001","Radmore Construction Ltd.","144 Carngate Dr","B14 9HE","0121 496 0493","",""]',1,1);
INSERT INTO "sources_recordversion" VALUES(2,1,NULL,'["10002","ELCROSS SECURTIY L.L.P.","","B20 7NU","0000000000","info@elcross-security.example","TBD"]',1,2);
INSERT INTO "sources_recordversion" VALUES(3,1,NULL,'["10003","Fenbrook & Selgate Catering","13 Stanmore Street","BS4 9XT","","","GB856753864"]',1,3);
INSERT INTO "sources_recordversion" VALUES(4,1,NULL,'["10004","Glenmore MMotors Limited","132 Fenford St","LS12 7GF","+44 113 496 0667","",""]',1,4);
INSERT INTO "sources_recordversion" VALUES(5,1,NULL,'["10005","Beldale & Pemford Textiles plc","18 Radcombe Rd","L20 1LU","","N/A","TBD"]',1,5);
INSERT INTO "sources_recordversion" VALUES(6,1,NULL,'["10006","Fairwick L.L.P.","172 Stanham Avenue","","","N/A",""]',1,6);
INSERT INTO "sources_recordversion" VALUES(7,1,NULL,'["10007","Radmore Construction Limited","","B14 9HE","+44 121 496 0493","",""]',1,7);
INSERT INTO "sources_recordversion" VALUES(8,1,NULL,'["10008","Radton Timber Ltd","6 Elwell St","NG5 7UX","","","GB211875196"]',1,8);
INSERT INTO "sources_recordversion" VALUES(9,1,NULL,'["10009","NORSTEAD CHEMICALS PLC","57 Elbury Drive","B4 3FG","0121 496 0910","accounts@norstead-chemicals.example","GB965490716"]',1,9);
INSERT INTO "sources_recordversion" VALUES(10,1,NULL,'["10010","Selham Security plc","126 Ashwell Street","G1 6GN","","info@selham-security.example","GB745807033"]',1,10);
INSERT INTO "sources_recordversion" VALUES(11,1,NULL,'["10011","Elcross Security L.L.P.","138 iKngsham Rd","B20 7NU","0121 496 0416","accounts@elcross-security.example",""]',1,11);
INSERT INTO "sources_recordversion" VALUES(12,1,NULL,'["10012","PEMFIELD & ASHGATE PRINT LTD.","125 Carnfield Ln","NG4 7SJ","+44 115 496 0527","accounts@pemfield-print.example","TBD"]',1,12);
INSERT INTO "sources_recordversion" VALUES(13,1,NULL,'["10013","Kelgate & Norwell Holdings LLP","136 Selford Ave","NG1 4TA","","","GB911709891"]',1,13);
INSERT INTO "sources_recordversion" VALUES(14,1,3,'["10014","Pembridge Timber Limited","88 Elbrook Road","B14 4ND","+44 121 496 0043","info@pembridge-timber.example",""]',1,14);
INSERT INTO "sources_recordversion" VALUES(15,1,NULL,'["10015","Harley & Langdale Metals LLP","89 Fencombe Drive","G20 7YA","+44 141 496 0175","info@harley-metals.example",""]',1,15);
INSERT INTO "sources_recordversion" VALUES(16,1,NULL,'["10016","Glenwikc Motors Ltd.","108 Stanhurst Street","S9 6EP","0000000000","info@glenwick-motors.example",""]',1,16);
INSERT INTO "sources_recordversion" VALUES(17,1,NULL,'["10017","CALGATE TIMBER LIMITED","179 Selfield Drive","NG16 4QH","+44 115 496 0202","",""]',1,17);
INSERT INTO "sources_recordversion" VALUES(18,1,NULL,'["10018","DundaleInstruments Limited","30 Wexgate Drive","","+44 141 496 0297","",""]',1,18);
INSERT INTO "sources_recordversion" VALUES(19,1,NULL,'["10019","Kelbridge Freight LLP","94 Keldale Road","G10 5HB","","accounts@kelbridge-freight.example",""]',1,19);
INSERT INTO "sources_recordversion" VALUES(20,1,NULL,'["10020","Glenford Plastics","","NG14 1UJ","+44 115 496 0501","info@glenford-plastics.example",""]',1,20);
INSERT INTO "sources_recordversion" VALUES(21,1,NULL,'["10021","PEMFIELD & ASHGATE PRINT LTD.","","NG4 7SJ","0115 496 0527","","GB622915406"]',1,21);
INSERT INTO "sources_recordversion" VALUES(22,1,NULL,'["10022","Kingswick Print","56 Glenbourne Lane","S16 7FQ","+44 114 496 0244","accounts@kingswick-print.example","GB445790132"]',1,22);
INSERT INTO "sources_recordversion" VALUES(23,1,NULL,'["10023","SELCOMBE GLASS LTD","110 Melwell Drive","NG14 7GP","","","GB245398772"]',1,23);
INSERT INTO "sources_recordversion" VALUES(24,1,NULL,'["10024","Fenbrook & Selgate Catering","13 Stanmore Street","BS4 9XT","+44 117 496 0334","info@fenbrook-catering.example","GB856753864"]',1,24);
INSERT INTO "sources_recordversion" VALUES(25,1,NULL,'["10025","Fairhurst Chemicals Ltd","145 Calhurst Rd","M1 6WD","+44 161 496 0864","",""]',1,25);
INSERT INTO "sources_recordversion" VALUES(26,1,NULL,'["10026","Dudnale Instruments Limited","30 Wexgate Drive","G18 2LH","0141 496 0297","",""]',1,26);
INSERT INTO "sources_recordversion" VALUES(27,1,NULL,'["10027","Norstead Chemicals PLC","","","01211 496 0910","",""]',1,27);
INSERT INTO "sources_recordversion" VALUES(28,1,NULL,'["10028","Belfield Cateering Ltd.","64 Halwell Avenue","L3 8RA","0151 46 0869","",""]',1,28);
INSERT INTO "sources_recordversion" VALUES(29,1,NULL,'["10029","Calwick Logistics plc","106  Glenham Dr","L13 2NE","","accounts@calwick-logistics.example","GB371727434"]',1,29);
INSERT INTO "sources_recordversion" VALUES(30,1,NULL,'["10030","Langton","54 Aschombe Drive","G13 9EA","+44 141 496 0112","N/A","GB753566650"]',1,30);
INSERT INTO "sources_recordversion" VALUES(31,1,NULL,'["10031","Elwick Cleaning Services LLP","3 Langley Drive","LS16 4BU","0000000000","",""]',1,31);
INSERT INTO "sources_recordversion" VALUES(32,1,NULL,'["10032","FAIRHURST PACKAGING L.L.P.","89 Kelwick Ave","L6 2TH","+44 151 496 0749","accounts@fairhurst-packaging.example",""]',1,32);
INSERT INTO "sources_recordversion" VALUES(33,1,2,'["10033","Ashgate Softwear","82 Braddbridge Ave","BS3 1DS","0000000000","N/A","TBD"]',1,33);
INSERT INTO "sources_recordversion" VALUES(34,1,NULL,'["10034","Elwell Metals","58 Calbridge Dr","G7 6WW","+44 141 496 0187","","TBD"]',1,34);
INSERT INTO "sources_recordversion" VALUES(35,1,NULL,'["10035","Dundale Hooldings Ltd","145 Kelbury Lane","NG18 3HT","0115 496 0176","info@dundale-holdings.example","GB681080134"]',1,35);
INSERT INTO "sources_recordversion" VALUES(36,1,NULL,'["10036","Marcross Glass L.L.P.","","LS13 6PL","","","GB461598674"]',1,36);
INSERT INTO "sources_recordversion" VALUES(37,1,NULL,'["10037","Carnham Security LLP","161 Oakbrook Drrive","BS1 8GF","+44 117 496 0734","info@carnham-security.example","GB604941597"]',1,37);
INSERT INTO "sources_recordversion" VALUES(38,1,3,'["10038","Ashham Foods","41 Kingshurst St","NG13 6ZD","+44 115 496 0682","accounts@ashham-foods.example",""]',1,38);
INSERT INTO "sources_recordversion" VALUES(39,1,NULL,'["10039","Kingsstead Foods plc","154 Beldale Dr","S2 7FE","0114 496 0100","info@kingsstead-foods.example","TBD"]',1,39);
INSERT INTO "sources_recordversion" VALUES(40,1,NULL,'["10040","Glenfield & Dunbuyr Security Limited","88 Thorworth Road","S10 7ZN","+44 114 496 0489","","TBD"]',1,40);
INSERT INTO "sources_recordversion" VALUES(41,1,NULL,'["10041","Fenbrook & Selgate Catering Limited","13 Stanmore Stret","BS4 9XT","+44 117 496 0334","",""]',1,41);
INSERT INTO "sources_recordversion" VALUES(42,1,NULL,'["10042","Quillon Dairies Ltd","2 Byre Lane","YO1 7HH","","",""]',1,42);
INSERT INTO "sources_recordversion" VALUES(43,1,NULL,'["10043","QD Creamery","Unit 5 Churn Park","HU2 8AA","","",""]',1,43);
INSERT INTO "sources_recordversion" VALUES(44,1,NULL,'["10044","Vale Cheese Company","77 Whey Road","DN4 5PJ","","",""]',1,44);
INSERT INTO "sources_recordversion" VALUES(45,1,4,'["", "", "", "", "", "", ""]',1,45);
INSERT INTO "sources_recordversion" VALUES(46,1,NULL,'["FairhurstC hemicals Ltd.","145 Calhurst Road","M1 6WD","+44 161 496 0864","N/A","GB223584116"]',2,46);
INSERT INTO "sources_recordversion" VALUES(47,1,NULL,'["Melmore Joinery L.L.P.","152 Kelmore Dr","M18 5ZP","0161 496 0809","info@melmore-joinery.example","GB425837993"]',2,47);
INSERT INTO "sources_recordversion" VALUES(48,1,NULL,'["Elworth Print L.L.P.","101 Carnton Ln","L4 5BL","","accounts@elworth-print.example","GB666381413"]',2,48);
INSERT INTO "sources_recordversion" VALUES(49,1,NULL,'["Marcross Glass LLP","161 Glenley Dr","LS13 6PL","0000000000","N/A","GB461598674"]',2,49);
INSERT INTO "sources_recordversion" VALUES(50,1,NULL,'["Melford Construction Limited","128 Bradstead Road","B14 1AN","0000000000","accounts@melford-construction.example","GB162488854"]',2,50);
INSERT INTO "sources_recordversion" VALUES(51,1,NULL,'["Marcrosss Glass LLP","161 Glenley Drive","LS13 6PL","","info@marcross-gass.example","GB461598674"]',2,51);
INSERT INTO "sources_recordversion" VALUES(52,1,NULL,'["Glenfield & Dunbury Security Ltd","","S10 7ZN","+44 114 496 0489","info@glenfield-security.example",""]',2,52);
INSERT INTO "sources_recordversion" VALUES(53,1,NULL,'["Radton Timber Limited","6 Elwell Street","NG5 7UX","+44 115 496 0124","","GB211875196"]',2,53);
INSERT INTO "sources_recordversion" VALUES(54,1,NULL,'["BELDLE & PEMFORD TEXTILES PLC","18 Radcombe Rd","L20 1LU","0151 496 0242","",""]',2,54);
INSERT INTO "sources_recordversion" VALUES(55,1,NULL,'["Melford Limited","128 Bradstead Road","B14 1AN","0000000000","accounts@melford-construction.example",""]',2,55);
INSERT INTO "sources_recordversion" VALUES(56,1,NULL,'["Calbourne  Engineering Ltd.","105 Thornbridge Ave","L144SW","0000000000","accounts@calbourne-engineering.example","GB385005765"]',2,56);
INSERT INTO "sources_recordversion" VALUES(57,1,NULL,'["Radton Timer Ltd","","NG5 7UX","0115 496 0124","","GB211875196"]',2,57);
INSERT INTO "sources_recordversion" VALUES(58,1,NULL,'["Elcross Security LLP","138 Kingsham Rd","B20 7NU","+44 121 496 0416","info@elcross-security.example",""]',2,58);
INSERT INTO "sources_recordversion" VALUES(59,1,NULL,'["Fairmore Textiles Ltd","75 Harcross Dr","BS4 1HH","0000000000","info@fairmore-textiles.example","GB147838016"]',2,59);
INSERT INTO "sources_recordversion" VALUES(60,1,NULL,'["CALWICK LOGISTICS PLC","106 Glenham Drive","L13 2NE","0000000000","accounts@calwick-logistics.example","TBD"]',2,60);
INSERT INTO "sources_recordversion" VALUES(61,1,NULL,'["Kingswick Print","56 Genbourne Ln","S16 7FQ","0000000000","accounts@kingswick-print.example",""]',2,61);
INSERT INTO "sources_recordversion" VALUES(62,1,NULL,'["WEXWELL & KELLBROOK FOODS L.L.P.","168 Calcross Dr","S12 6GW","","","GB811359760"]',2,62);
INSERT INTO "sources_recordversion" VALUES(63,1,NULL,'["Normore Logistics Limited","153 Glencombe Ln","S6 6GF","+44 114 496 0054","accounts@normore-logistics.example","GB748096358"]',2,63);
INSERT INTO "sources_recordversion" VALUES(64,1,NULL,'["WEXWELL & KELBROOK FOODS L.L.P.","168 Calcross Drive","S12 6GW","0000000000","","TBD"]',2,64);
INSERT INTO "sources_recordversion" VALUES(65,1,NULL,'["Melstone & Fairwell Cleaning Services Limited","60 Marton Avenue","M10 6ZS","0161 496 0541","info@melstone-cleaning.example","GB343298087"]',2,65);
INSERT INTO "sources_recordversion" VALUES(66,1,2,'["Stanbrook Medical Ltd","147 Calfield Dr","G4 3PN","","info@stanbrook-medical.example","GB444851878"]',2,66);
INSERT INTO "sources_recordversion" VALUES(67,1,NULL,'["SELCOMBE PLASTICS","","B12 6YB","","N/A","GB202394932"]',2,67);
INSERT INTO "sources_recordversion" VALUES(68,1,NULL,'["Halrey & Langdale Metals LLP","89 Fencombe Dr","G20 7YA","","",""]',2,68);
INSERT INTO "sources_recordversion" VALUES(69,1,NULL,'["NORSTEA CHEMICALS PLC","57 Elbury Dr","B4 3FG","0121 496 0910","info@norstead-chemicals.example","TBD"]',2,69);
INSERT INTO "sources_recordversion" VALUES(70,1,NULL,'["ELWELL METALS","","G7 6WW","0141 496 0187","N/A",""]',2,70);
INSERT INTO "sources_recordversion" VALUES(71,1,NULL,'["Belfield Cateriing Ltd","64 Halwell Avenue","L3 8RA","0000000000","accounts@belfield-catering.example",""]',2,71);
INSERT INTO "sources_recordversion" VALUES(72,1,NULL,'["Fairmore Textiles Limited","75 Harcross Dr","","","",""]',2,72);
INSERT INTO "sources_recordversion" VALUES(73,1,NULL,'["Pemfield & Ashate Print Limited","10 Carnley Lane","","0115 496 0527","","TBD"]',2,73);
INSERT INTO "sources_recordversion" VALUES(74,1,NULL,'["Selcombe Print","35 Thhornley Drive","L11 9DA","+44 151 496 0046","info@selcombe-print.example","TBD"]',2,74);
INSERT INTO "sources_recordversion" VALUES(75,1,NULL,'["BELFIELD CATERING LTD","64 Halwell Avenue","L3 8RA","+44 151 496 0869","","GB120451247"]',2,75);
INSERT INTO "sources_recordversion" VALUES(76,1,NULL,'["MELMORE JOINERY LLP","4 Carnbourne Ave","NG14 8DE","+44 161 496 0809","",""]',2,76);
INSERT INTO "sources_recordversion" VALUES(77,1,3,'["", "", "", "", "", ""]',2,77);
INSERT INTO "sources_recordversion" VALUES(78,1,NULL,'["Café \"Ørsted\", Łódź","1 Ferry Steps","PL1 2LS","","",""]',2,78);
INSERT INTO "sources_recordversion" VALUES(79,1,NULL,'["Café \"Ørsted\", Łódź","1 Ferry Steps","PL1 2LS","","",""]',2,79);
INSERT INTO "sources_recordversion" VALUES(80,2,NULL,'["10033","Ashgate Software plc","82 Braddbridge Ave","BS3 1DS","0000000000","N/A","TBD"]',3,33);
INSERT INTO "sources_recordversion" VALUES(81,2,NULL,'["Stanbrook Medical Ltd","147 Calfield Drive","G4 3PN","","info@stanbrook-medical.example","GB444851878"]',4,66);
INSERT INTO "sources_recordversion" VALUES(82,3,NULL,'["10014","Pembridge Timber Limited","12 Sawmill Close","B14 4ND","+44 121 496 0043","info@pembridge-timber.example",""]',5,14);
INSERT INTO "sources_recordversion" VALUES(83,3,NULL,'["10046","Ulverby Rope Works Ltd","4 Hemp Walk","LA12 7AB","","sales@ulverby-rope.example","GB550718263"]',5,80);
CREATE TABLE "sources_source" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "name" varchar(100) NOT NULL, "key_column" text NOT NULL, "generation" integer unsigned NOT NULL CHECK ("generation" >= 0), "is_half_written" bool NOT NULL, "is_removed" bool NOT NULL, "campaign_id" bigint NOT NULL REFERENCES "campaigns_campaign" ("id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "one_source_a_name" UNIQUE ("campaign_id", "name"));
INSERT INTO "sources_source" VALUES(1,'erp','id',4,0,0,1);
INSERT INTO "sources_source" VALUES(2,'crm','',3,0,0,1);
CREATE TABLE "sources_tombstone" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "digests" text NOT NULL CHECK ((JSON_VALID("digests") OR "digests" IS NULL)), "load_id" bigint NOT NULL UNIQUE REFERENCES "sources_load" ("id") DEFERRABLE INITIALLY DEFERRED, "record_id" bigint NOT NULL UNIQUE REFERENCES "sources_record" ("id") DEFERRABLE INITIALLY DEFERRED, "source_id" bigint NOT NULL REFERENCES "sources_source" ("id") DEFERRABLE INITIALLY DEFERRED);
INSERT INTO "sources_tombstone" VALUES(1,'["1b51333bb62266509b4277aedbe964f5"]',6,45,1);
INSERT INTO "sources_tombstone" VALUES(2,'["c17079ffe1eb6fde539fb880944497d0"]',7,77,2);
ANALYZE "sqlite_master";
INSERT INTO "sqlite_stat1" VALUES('entities_entityid','entities_entityid_anchor_id_4b8ffad5','57 1');
INSERT INTO "sqlite_stat1" VALUES('entities_entityid','sqlite_autoindex_entities_entityid_1','57 57 1 1');
INSERT INTO "sqlite_stat1" VALUES('entities_membership','membership_by_entity','120 120 3');
INSERT INTO "sqlite_stat1" VALUES('entities_membership','entities_membership_record_id_1525f4e3','120 2');
INSERT INTO "sqlite_stat1" VALUES('entities_goldenrecord','golden_by_size','20 20 10 1');
INSERT INTO "sqlite_stat1" VALUES('entities_goldenrecord','golden_by_end','8 8 4 1');
INSERT INTO "sqlite_stat1" VALUES('entities_goldenrecord','golden_by_start','62 62 21 1');
INSERT INTO "sqlite_stat1" VALUES('entities_goldenrecord','golden_by_entity','62 62 1');
INSERT INTO "sqlite_stat1" VALUES('runs_pair','pair_not_grouped','12 12 12');
INSERT INTO "sqlite_stat1" VALUES('runs_pair','pair_in_review','14 3 2 1 1');
INSERT INTO "sqlite_stat1" VALUES('runs_pair','pair_by_records','79 3 2');
INSERT INTO "sqlite_stat1" VALUES('runs_pair','runs_pair_right_id_8629cd01','79 3');
INSERT INTO "sqlite_stat1" VALUES('runs_pair','runs_pair_campaign_id_ef3d0e64','79 79');
INSERT INTO "sqlite_stat1" VALUES('review_task','task_by_due_date','10 10 10');
INSERT INTO "sqlite_stat1" VALUES('review_task','task_queue','10 10 5 3 3 2 1');
INSERT INTO "sqlite_stat1" VALUES('review_task','review_task_group_id_3372170a','10 3');
INSERT INTO "sqlite_stat1" VALUES('review_task','review_task_right_id_8f6dea0f','10 1');
INSERT INTO "sqlite_stat1" VALUES('review_task','review_task_holder_id_bff81840','10 10');
INSERT INTO "sqlite_stat1" VALUES('review_task','review_task_campaign_id_0a04ad75','10 10');
INSERT INTO "sqlite_stat1" VALUES('review_task','review_task_assignee_id_16cc0b1b','10 10');
INSERT INTO "sqlite_stat1" VALUES('review_task','sqlite_autoindex_review_task_1','10 2 1 1');
CREATE TABLE "teaching_teaching" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "last_decision" bigint NULL, "yaml" text NOT NULL, "history" text NOT NULL CHECK ((JSON_VALID("history") OR "history" IS NULL)), "job_id" bigint NOT NULL UNIQUE REFERENCES "jobs_job" ("id") DEFERRABLE INITIALLY DEFERRED, "run_id" bigint NOT NULL UNIQUE REFERENCES "runs_run" ("id") DEFERRABLE INITIALLY DEFERRED);
CREATE UNIQUE INDEX "django_content_type_app_label_model_76bd3d3b_uniq" ON "django_content_type" ("app_label", "model");
CREATE UNIQUE INDEX "auth_group_permissions_group_id_permission_id_0cd325b0_uniq" ON "auth_group_permissions" ("group_id", "permission_id");
CREATE INDEX "auth_group_permissions_group_id_b120cbf9" ON "auth_group_permissions" ("group_id");
CREATE INDEX "auth_group_permissions_permission_id_84c5c92e" ON "auth_group_permissions" ("permission_id");
CREATE UNIQUE INDEX "auth_permission_content_type_id_codename_01ab375a_uniq" ON "auth_permission" ("content_type_id", "codename");
CREATE INDEX "auth_permission_content_type_id_2f476e4b" ON "auth_permission" ("content_type_id");
CREATE UNIQUE INDEX "accounts_user_groups_user_id_group_id_59c0b32f_uniq" ON "accounts_user_groups" ("user_id", "group_id");
CREATE INDEX "accounts_user_groups_user_id_52b62117" ON "accounts_user_groups" ("user_id");
CREATE INDEX "accounts_user_groups_group_id_bd11a704" ON "accounts_user_groups" ("group_id");
CREATE UNIQUE INDEX "accounts_user_user_permissions_user_id_permission_id_2ab516c2_uniq" ON "accounts_user_user_permissions" ("user_id", "permission_id");
CREATE INDEX "accounts_user_user_permissions_user_id_e4f0a161" ON "accounts_user_user_permissions" ("user_id");
CREATE INDEX "accounts_user_user_permissions_permission_id_113bb443" ON "accounts_user_user_permissions" ("permission_id");
CREATE INDEX "accounts_token_user_id_82a3a2c8" ON "accounts_token" ("user_id");
CREATE INDEX "entry_by_campaign" ON "audit_entry" ("campaign_id", "id" DESC);
CREATE INDEX "entry_by_event" ON "audit_entry" ("campaign_id", "event", "id" DESC);
CREATE INDEX "axes_accessattempt_user_agent_ad89678b" ON "axes_accessattempt" ("user_agent");
CREATE INDEX "axes_accessattempt_ip_address_10922d9c" ON "axes_accessattempt" ("ip_address");
CREATE INDEX "axes_accessattempt_username_3f2d4ca0" ON "axes_accessattempt" ("username");
CREATE UNIQUE INDEX "axes_accessattempt_username_ip_address_user_agent_8ea22282_uniq" ON "axes_accessattempt" ("username", "ip_address", "user_agent");
CREATE INDEX "axes_accessfailurelog_user_agent_ea145dda" ON "axes_accessfailurelog" ("user_agent");
CREATE INDEX "axes_accessfailurelog_ip_address_2e9f5a7f" ON "axes_accessfailurelog" ("ip_address");
CREATE INDEX "axes_accessfailurelog_username_a8b7e8a4" ON "axes_accessfailurelog" ("username");
CREATE INDEX "axes_accesslog_user_agent_0e659004" ON "axes_accesslog" ("user_agent");
CREATE INDEX "axes_accesslog_ip_address_86b417e5" ON "axes_accesslog" ("ip_address");
CREATE INDEX "axes_accesslog_username_df93064b" ON "axes_accesslog" ("username");
CREATE INDEX "jobs_job_state_6ec9b5f7" ON "jobs_job" ("state");
CREATE INDEX "jobs_job_lane_id_dc6218c5" ON "jobs_job" ("lane_id");
CREATE INDEX "jobs_step_state_df234e3c" ON "jobs_step" ("state");
CREATE INDEX "jobs_step_job_id_46e96e38" ON "jobs_step" ("job_id");
CREATE INDEX "campaigns_member_campaign_id_bd42e158" ON "campaigns_member" ("campaign_id");
CREATE INDEX "campaigns_member_user_id_0362fe49" ON "campaigns_member" ("user_id");
CREATE INDEX "campaigns_rulesetversion_author_id_235a400a" ON "campaigns_rulesetversion" ("author_id");
CREATE INDEX "campaigns_rulesetversion_campaign_id_5fc0aa39" ON "campaigns_rulesetversion" ("campaign_id");
CREATE INDEX "editor_draft_base_id_045ee30c" ON "editor_draft" ("base_id");
CREATE INDEX "editor_draft_edited_by_id_921d0f57" ON "editor_draft" ("edited_by_id");
CREATE INDEX "editor_draft_sources_of_id_b3209298" ON "editor_draft" ("sources_of_id");
CREATE INDEX "sources_load_campaign_id_d5d26c28" ON "sources_load" ("campaign_id");
CREATE INDEX "sources_load_uploaded_by_id_03de20b3" ON "sources_load" ("uploaded_by_id");
CREATE INDEX "sources_load_source_id_c513a45f" ON "sources_load" ("source_id");
CREATE INDEX "sources_tombstone_source_id_04e4f654" ON "sources_tombstone" ("source_id");
CREATE INDEX "sources_recordversion_load_id_93fe1c2e" ON "sources_recordversion" ("load_id");
CREATE INDEX "sources_recordversion_record_id_2883b898" ON "sources_recordversion" ("record_id");
CREATE INDEX "version_by_end" ON "sources_recordversion" ("until") WHERE "until" IS NOT NULL;
CREATE INDEX "sources_source_campaign_id_f2f3f8d2" ON "sources_source" ("campaign_id");
CREATE UNIQUE INDEX "runs_run_loads_run_id_load_id_5fc76a59_uniq" ON "runs_run_loads" ("run_id", "load_id");
CREATE INDEX "runs_run_loads_run_id_3584cf7e" ON "runs_run_loads" ("run_id");
CREATE INDEX "runs_run_loads_load_id_e0e4bbe7" ON "runs_run_loads" ("load_id");
CREATE INDEX "runs_publication_incoming_id_338b0011" ON "runs_publication" ("incoming_id");
CREATE INDEX "runs_publication_run_id_fd95cb4a" ON "runs_publication" ("run_id");
CREATE INDEX "runs_pair_campaign_id_ef3d0e64" ON "runs_pair" ("campaign_id");
CREATE INDEX "runs_pair_right_id_8629cd01" ON "runs_pair" ("right_id");
CREATE INDEX "pair_by_records" ON "runs_pair" ("left_id", "right_id");
CREATE INDEX "pair_in_review" ON "runs_pair" ("left_id", "right_id", "since", "until") WHERE "band" = 'review';
CREATE INDEX "pair_not_grouped" ON "runs_pair" ("campaign_id", "until") WHERE NOT "grouped";
CREATE INDEX "runs_run_campaign_id_66f074a1" ON "runs_run" ("campaign_id");
CREATE INDEX "runs_run_rule_set_id_22527909" ON "runs_run" ("rule_set_id");
CREATE INDEX "runs_run_started_by_id_a07a0b28" ON "runs_run" ("started_by_id");
CREATE INDEX "runs_run_base_id_725e258f" ON "runs_run" ("base_id");
CREATE INDEX "labels_action_campaign_id_84f20aa8" ON "labels_action" ("campaign_id");
CREATE INDEX "labels_decision_action_id_528efb0a" ON "labels_decision" ("action_id");
CREATE INDEX "labels_decision_campaign_id_a8664b67" ON "labels_decision" ("campaign_id");
CREATE INDEX "labels_decision_left_id_0893aef8" ON "labels_decision" ("left_id");
CREATE INDEX "labels_decision_right_id_1f7276c8" ON "labels_decision" ("right_id");
CREATE INDEX "labels_label_campaign_id_47872e73" ON "labels_label" ("campaign_id");
CREATE INDEX "labels_label_right_id_1a00fb0c" ON "labels_label" ("right_id");
CREATE INDEX "entities_entityid_anchor_id_4b8ffad5" ON "entities_entityid" ("anchor_id");
CREATE INDEX "entities_generation_run_id_a4f54d49" ON "entities_generation" ("run_id");
CREATE INDEX "golden_by_entity" ON "entities_goldenrecord" ("campaign_id", "entity_id");
CREATE INDEX "golden_by_start" ON "entities_goldenrecord" ("campaign_id", "since", "entity_id");
CREATE INDEX "golden_by_end" ON "entities_goldenrecord" ("campaign_id", "until", "entity_id") WHERE "until" IS NOT NULL;
CREATE INDEX "golden_by_size" ON "entities_goldenrecord" ("campaign_id", "size" DESC, "entity_id") WHERE "size" > 1;
CREATE INDEX "entities_membership_record_id_1525f4e3" ON "entities_membership" ("record_id");
CREATE INDEX "membership_by_entity" ON "entities_membership" ("campaign_id", "entity_id");
CREATE INDEX "entities_override_decision_id_558ca92d" ON "entities_override" ("decision_id");
CREATE INDEX "override_by_entity" ON "entities_override" ("campaign_id", "entity_id");
CREATE INDEX "joins_join_user_id_fadbc1d2" ON "joins_join" ("user_id");
CREATE INDEX "quality_sample_campaign_id_393114b7" ON "quality_sample" ("campaign_id");
CREATE INDEX "quality_sample_run_id_f827f6df" ON "quality_sample" ("run_id");
CREATE INDEX "quality_draw_campaign_id_11cb2428" ON "quality_draw" ("campaign_id");
CREATE INDEX "quality_draw_right_id_b6e593ea" ON "quality_draw" ("right_id");
CREATE INDEX "quality_draw_run_id_9ebecb6a" ON "quality_draw" ("run_id");
CREATE INDEX "quality_miss_run_id_56ed92cb" ON "quality_miss" ("run_id");
CREATE INDEX "review_comment_task_id_fe41aade" ON "review_comment" ("task_id");
CREATE INDEX "review_answer_action_id_42f46fa2" ON "review_answer" ("action_id");
CREATE INDEX "review_answer_blind_to_id_fd9d8704" ON "review_answer" ("blind_to_id");
CREATE INDEX "review_answer_task_id_7f68918e" ON "review_answer" ("task_id");
CREATE INDEX "review_task_assignee_id_16cc0b1b" ON "review_task" ("assignee_id");
CREATE INDEX "review_task_campaign_id_0a04ad75" ON "review_task" ("campaign_id");
CREATE INDEX "review_task_holder_id_bff81840" ON "review_task" ("holder_id");
CREATE INDEX "review_task_right_id_8f6dea0f" ON "review_task" ("right_id");
CREATE INDEX "review_task_group_id_3372170a" ON "review_task" ("group_id");
CREATE INDEX "task_queue" ON "review_task" ("campaign_id", "state", "queue", "priority" DESC, "rank" DESC, "id");
CREATE INDEX "task_by_due_date" ON "review_task" ("campaign_id", "due");
CREATE INDEX "review_skip_user_id_98e5f795" ON "review_skip" ("user_id");
CREATE INDEX "answer_by_steward" ON "review_answer" ("by_id", "at");
CREATE INDEX "django_session_expire_date_a5c62663" ON "django_session" ("expire_date");
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('django_migrations',38);
INSERT INTO "sqlite_sequence" VALUES('django_content_type',44);
INSERT INTO "sqlite_sequence" VALUES('auth_permission',176);
INSERT INTO "sqlite_sequence" VALUES('auth_group',0);
INSERT INTO "sqlite_sequence" VALUES('axes_accessattempt',0);
INSERT INTO "sqlite_sequence" VALUES('axes_accesslog',0);
INSERT INTO "sqlite_sequence" VALUES('sources_source',2);
INSERT INTO "sqlite_sequence" VALUES('sources_record',80);
INSERT INTO "sqlite_sequence" VALUES('runs_run',6);
INSERT INTO "sqlite_sequence" VALUES('review_task',55);
INSERT INTO "sqlite_sequence" VALUES('review_skip',0);
INSERT INTO "sqlite_sequence" VALUES('accounts_user',2);
INSERT INTO "sqlite_sequence" VALUES('accounts_token',1);
INSERT INTO "sqlite_sequence" VALUES('audit_entry',86);
INSERT INTO "sqlite_sequence" VALUES('campaigns_campaign',1);
INSERT INTO "sqlite_sequence" VALUES('campaigns_member',2);
INSERT INTO "sqlite_sequence" VALUES('sources_load',8);
INSERT INTO "sqlite_sequence" VALUES('jobs_job',19);
INSERT INTO "sqlite_sequence" VALUES('jobs_step',48);
INSERT INTO "sqlite_sequence" VALUES('sources_recordversion',83);
INSERT INTO "sqlite_sequence" VALUES('campaigns_rulesetversion',7);
INSERT INTO "sqlite_sequence" VALUES('runs_run_loads',12);
INSERT INTO "sqlite_sequence" VALUES('entities_entityid',57);
INSERT INTO "sqlite_sequence" VALUES('entities_membership',131);
INSERT INTO "sqlite_sequence" VALUES('entities_goldenrecord',66);
INSERT INTO "sqlite_sequence" VALUES('entities_generation',17);
INSERT INTO "sqlite_sequence" VALUES('runs_pair',84);
INSERT INTO "sqlite_sequence" VALUES('labels_action',14);
INSERT INTO "sqlite_sequence" VALUES('labels_decision',37);
INSERT INTO "sqlite_sequence" VALUES('labels_label',35);
INSERT INTO "sqlite_sequence" VALUES('review_answer',9);
INSERT INTO "sqlite_sequence" VALUES('review_comment',1);
INSERT INTO "sqlite_sequence" VALUES('entities_override',2);
INSERT INTO "sqlite_sequence" VALUES('quality_sample',1);
INSERT INTO "sqlite_sequence" VALUES('quality_draw',120);
INSERT INTO "sqlite_sequence" VALUES('quality_miss',6);
INSERT INTO "sqlite_sequence" VALUES('sources_tombstone',2);
INSERT INTO "sqlite_sequence" VALUES('editor_draft',1);
INSERT INTO "sqlite_sequence" VALUES('joins_join',1);
COMMIT;
