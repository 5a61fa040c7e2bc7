ALTER TABLE `jobs` ADD COLUMN `request_id` varchar(255) NOT NULL DEFAULT '';
