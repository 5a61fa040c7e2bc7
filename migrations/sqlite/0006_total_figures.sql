CREATE INDEX `total_figures` ON `totals` (`store_id`, `period`, `start`, `slice`, `orders`, `gross`, `refunds`);
