"""Following a question through a folder of code."""

import pytest

from clew.agent.models.embedding import local_embedder
from clew.agent.readers.documents import read_document

PYTHON = {
    "views/login.py": """
from auth.passwords import check_password
from auth.sessions import create_session
from util.colours import pick_colour

def login(request):
    user = check_password(request.form["name"], request.form["password"])
    request.cookies["sid"] = create_session(user)
    return redirect("/dashboard", pick_colour())
""",
    "auth/passwords.py": """
def check_password(name, password):
    '''Authenticate a user against the stored hash.'''
    return USERS[name] if USERS[name].hash == sha256(password) else None
""",
    "auth/sessions.py": """
def create_session(user):
    SESSIONS[token := random_token()] = user
    return token

def session_user(token):
    return SESSIONS.get(token)
""",
    "auth/guard.py": """
from auth.sessions import session_user

def require_user(view):
    '''Refuse a request that is not authenticated.'''
    return lambda request: session_user(request.cookies["sid"]) and view(request)
""",
    "views/dashboard.py": """
from auth.guard import require_user

@require_user
def dashboard(request):
    return draw_bars(monthly_totals())
""",
    "util/colours.py": "def pick_colour():\n    return choice(['red', 'green', 'blue'])\n",
    "util/charts.py": "def draw_bars(heights):\n    return ['#' * h for h in heights]\n",
    "tests/test_login.py": "def test_login():\n    login(FORM)\n    dashboard(FORM)\n",
    "README.md": "# Shop\n\nCustomers pay by card. Refunds take five days.\n",
}
SCRIPT = {
    "cart.js": "export function checkout(cart) {\n  return placeOrder(cart.items);\n}\n",
    "orders.js": "export function placeOrder(items) {\n  return chargeCard(items.length);\n}\n",
    "billing.js": "export const chargeCard = (amount) => {\n  sendReceipt(amount);\n};\n",
    "mail.js": "export function sendReceipt(amount) {\n  smtp.write(amount);\n}\n",
}
LAYERS = {
    "api/refunds.py": "def refund(order):\n    return service.refund(sorted(order))\n",
    "core/service.py": "def refund(order):\n    return post_to_ledger(order)\n",
    "core/books.py": "class Sorted:\n    pass\n\ndef post_to_ledger(entry):\n    return Sorted()\n",
}


@pytest.fixture(scope="module")
def code(new_library, tmp_path_factory):
    folder, documents = tmp_path_factory.mktemp("code"), []
    for name, text in (PYTHON | SCRIPT | LAYERS).items():
        (path := folder / name).parent.mkdir(exist_ok=True)
        path.write_text(text.lstrip())
        documents.append(read_document(path, name))
    library = new_library(local_embedder())
    library.load(documents)
    return library


def test_a_flow_gives_the_files_hop_by_hop(code):
    flow = code.flow("How does authentication flow from login to dashboard?")
    assert flow.files == (
        "views/login.py",
        "auth/passwords.py",
        "auth/sessions.py",
        "auth/guard.py",
        "views/dashboard.py",
    )
    assert "2. auth/passwords.py: check_password (lines 1-3), used by login" in flow.text
    assert len(flow.steps) == len(flow.text.splitlines())


@pytest.mark.parametrize(
    "question",
    ["Trace the path from checkout to the receipt", "How does checkout reach sendReceipt?"],
)
def test_a_chain_of_calls_is_followed(code, question):
    assert code.flow(question).files == tuple(SCRIPT)


def test_a_namesake_is_followed_and_another_spelling_is_not(code):
    flow = code.flow("How does an order get from api refunds to post_to_ledger?")
    assert flow.files == tuple(LAYERS)
    assert "Sorted (lines 1-2), used by refund" not in flow.text


def test_a_flow_may_have_only_a_start(code):
    assert code.flow("What happens during checkout?").files[:2] == ("cart.js", "orders.js")


@pytest.mark.parametrize(
    "question",
    [
        "Where is the password checked?",
        "How does the river flow from the glacier to the sea?",
        "How does data flow from checkout to pick_colour?",
    ],
)
def test_no_flow_is_made_up(code, question):
    assert code.flow(question) is None
