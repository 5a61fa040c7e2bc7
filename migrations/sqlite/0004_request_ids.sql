PRAGMA foreign_keys = off;
CREATE TABLE `new_jobs` (`id` integer NOT NULL, `kind` text NOT NULL DEFAULT (''), `subject_id` integer NOT NULL, `run_at` datetime NOT NULL, `failures` integer NOT NULL DEFAULT (0), `parked` bool NOT NULL DEFAULT (false), `last_error` text NULL, `request_id` text NOT NULL DEFAULT (''), PRIMARY KEY (`id`));
INSERT INTO `new_jobs` (`id`, `kind`, `subject_id`, `run_at`, `failures`, `parked`, `last_error`) SELECT `id`, `kind`, `subject_id`, `run_at`, `failures`, `parked`, `last_error` FROM `jobs`;
DROP TABLE `jobs`;
ALTER TABLE `new_jobs` RENAME TO `jobs`;
CREATE INDEX `job_parked_run_at` ON `jobs` (`parked`, `run_at`);
PRAGMA foreign_keys = on;
