from sklearn.metrics import adjusted_rand_score

from cluster_gui import read_table
from cluster_gui.analysis.checks import check_data
from cluster_gui.workspace.alternatives import chosen_clustering
from cluster_gui.workspace.document import Chooser, Document
from tests.support import shared_file


def test_the_checks_lead_from_the_first_answer_to_segments_of_spending():
    clustering = chosen_clustering(Document().opening(read_table(shared_file("jobs/wholesale.csv"))), None)
    while checks := check_data((document := clustering.document).table, document.preparation):
        document = document.with_data(*checks[0].remedy(document.table, document.preparation))
        assert document.chooser is Chooser.SUGGEST
        clustering = chosen_clustering(document, clustering)
    result = clustering.result
    channel, region = (document.table.find(name).values[result.rows] for name in ("Channel", "Region"))
    assert adjusted_rand_score(channel, result.labels) < 0.7
    assert adjusted_rand_score(10 * channel + region, result.labels) < 0.7
    assert result.sizes.min() > 20
