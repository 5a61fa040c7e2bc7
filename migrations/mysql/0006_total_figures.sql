ALTER TABLE `totals` ADD INDEX `total_figures` (`store_id`, `period`, `start`, `slice`, `orders`, `gross`, `refunds`);
