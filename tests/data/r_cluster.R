# Writes r_cluster.json: what R's cluster package makes of forty points of our own. Run it in this folder.
library(cluster)
set.seed(1)
points <- round(matrix(runif(12, 0, 10), 4)[rep(1:4, 10), ] + rnorm(120, 0, 1.2), 4)
tree <- function(fit) list(heights = sort(fit$height), labels = cutree(as.hclust(fit), 5))
runs <- list()
for (metric in c("euclidean", "manhattan")) {
  for (linkage in c("average", "single", "complete", "weighted", if (metric == "euclidean") "ward")) {
    asked <- list(algorithm = "agglomerative", parameters = list(k = 5, metric = metric, linkage = linkage))
    runs <- c(runs, list(c(asked, tree(agnes(points, metric = metric, method = linkage)))))
  }
  asked <- list(algorithm = "divisive", parameters = list(k = 5, metric = metric))
  runs <- c(runs, list(c(asked, tree(diana(points, metric = metric)))))
  fit <- pam(points, 4, metric = metric)
  asked <- list(algorithm = "kmedoids", parameters = list(k = 4, metric = metric))
  runs <- c(runs, list(c(asked, list(labels = fit$clustering, silhouette = fit$silinfo$avg.width))))
}
jsonlite::write_json(list(points = points, runs = runs), "r_cluster.json", auto_unbox = TRUE, digits = 9)
