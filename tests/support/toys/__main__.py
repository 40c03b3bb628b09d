from fsel.cli import main
from fsel.features.registry import TASKS
from fsel.models.registry import CLASSIFIERS
from fsel.select.registry import SELECTORS
from tests.support.toys import commonest, endings, stump

SELECTORS.add(commonest.SELECTOR)
CLASSIFIERS.add(stump.CLASSIFIER)
TASKS.add(endings.TASK)

main()
