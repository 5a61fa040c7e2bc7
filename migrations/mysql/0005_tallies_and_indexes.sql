ALTER TABLE `comments` ADD INDEX `comment_author_id` (`author_id`);
ALTER TABLE `deliveries` ADD INDEX `delivery_user_id` (`user_id`);
ALTER TABLE `flash_buyers` ADD INDEX `flashbuyer_user_id` (`user_id`);
ALTER TABLE `likes` ADD INDEX `like_user_id` (`user_id`);
ALTER TABLE `pictures` ADD INDEX `picture_owner_id` (`owner_id`), ADD INDEX `picture_used_created_at` (`used`, `created_at`);
ALTER TABLE `reviews` ADD INDEX `review_author_id` (`author_id`), ADD INDEX `review_reporter_id` (`reporter_id`);
CREATE TABLE `item_totals` (`id` bigint NOT NULL, `store_id` bigint NOT NULL, `period` varchar(32) NOT NULL, `start` char(10) NOT NULL, `tally` longblob NOT NULL, PRIMARY KEY (`id`), INDEX `itemtotal_period_start` (`period`, `start`), UNIQUE INDEX `itemtotal_store_id_period_start` (`store_id`, `period`, `start`)) CHARSET utf8mb4 COLLATE utf8mb4_bin;
