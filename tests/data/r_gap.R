# Writes r_gap.json: R's gap statistic for Ward's tree on sixty points of our own. Run it in this folder.
library(cluster)
set.seed(2)
points <- round(matrix(c(0, 6, 12, 0, 7, 1, 0, 2, 9), 3)[rep(1:3, 20), ] + rnorm(180, 0, 1.3), 4)
ward <- function(x, k) list(cluster = cutree(hclust(dist(x), "ward.D2"), k))
table <- as.data.frame(clusGap(points, ward, K.max = 10, B = 2000, d.power = 2, verbose = FALSE)$Tab)
preferred <- maxSE(table$gap, table$SE.sim, "Tibs2001SEmax")
answers <- list(points = points, log_w = table$logW, gap = table$gap, se = table$SE.sim, preferred = preferred)
jsonlite::write_json(answers, "r_gap.json", auto_unbox = TRUE, digits = 9)
