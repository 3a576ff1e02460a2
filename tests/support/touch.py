"""Using a page by touch and by keyboard."""
import pytest
from selenium.webdriver.common.action_chains import ActionChains
from selenium.webdriver.common.actions.action_builder import ActionBuilder
from selenium.webdriver.common.actions.pointer_input import PointerInput
from selenium.webdriver.common.keys import Keys


def tap(page, element):
    page.browser.execute_script("arguments[0].scrollIntoView({block: 'center', inline: 'center'})", element)
    finger = ActionBuilder(page.browser, mouse=PointerInput("touch", "finger"))
    finger.pointer_action.move_to(element).pointer_down().pointer_up()
    finger.perform()


def type_keys(page, *keys):
    ActionChains(page.browser).send_keys(*keys).perform()


def press(page, element):
    page.browser.execute_script("arguments[0].focus()", element)
    type_keys(page, Keys.ENTER)


@pytest.fixture(params=[tap, press])
def use(page, request):
    return lambda selector, place=0: request.param(page, page.all(selector)[place])
